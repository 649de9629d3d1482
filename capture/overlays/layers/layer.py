"""What a layer is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.shapes import Panel


class Layer(ABC):
    """Takes its style in the constructor, and draws from the moment alone."""

    band: float = 0
    """If set, the video grows by a band of this height above the game, and the layer draws there."""

    @abstractmethod
    def draw(self, now: Moment) -> Iterable[Panel]:
        """The panels to show, back to front. With nothing recorded to show, there are none."""


def anchored(offset: float, size: float, room: float) -> float:
    """A panel's near edge. A negative offset is the gap at the far edge of the picture."""
    return offset if offset >= 0 else room + offset - size

"""A layout is a list of layers, back to front."""

from collections.abc import Iterable

from enderproof.analysis.errors import UserError
from enderproof.capture.overlays.layers.decisions import Choice, ModelCalls
from enderproof.capture.overlays.layers.dragon import DragonHealth
from enderproof.capture.overlays.layers.headers import Banner, BannerClock, BannerPosition, Strip
from enderproof.capture.overlays.layers.layer import Layer
from enderproof.capture.overlays.layers.minimap import Minimap
from enderproof.capture.overlays.layers.notices import Alert, InventoryChanges
from enderproof.capture.overlays.layers.ribbon import Ribbon
from enderproof.capture.overlays.layers.timing import Splits, Timer

Layout = str | Iterable[Layer]

_LAYOUTS: dict[str, tuple[type[Layer], ...]] = {
    "analysis": (Ribbon, Timer, Splits, Minimap, InventoryChanges, DragonHealth, Choice, ModelCalls, Alert),
    "banner": (Banner, BannerClock, BannerPosition),
    "strip": (Strip,),
}


def layout(chosen: Layout = "analysis") -> list[Layer]:
    """The layers of a built-in layout, new each time so that they can be restyled. A list passes through."""
    if isinstance(chosen, str):
        if chosen not in _LAYOUTS:
            raise UserError(f"There is no layout {chosen}. Choose from: {', '.join(_LAYOUTS)}.")
        return [layer() for layer in _LAYOUTS[chosen]]
    layers = list(chosen)
    for layer in layers:
        if not isinstance(layer, Layer):
            raise UserError(f"{layer!r} is not a layer. Pass instances of Layer, such as Minimap().")
    return layers

"""Where an overlay may be written, and in what."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import OutputContainer

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import replacing
from enderproof.analysis.store.run import Run
from enderproof.capture.video.footage import find_footage
from enderproof.capture.video.timeline import Footage

Progress = Callable[[float, float], None]
"""Is told the seconds of video done, and the seconds in all."""

CRF = 26
VIDEOS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska"}
IMAGES = (".png", ".jpg", ".jpeg")
SIDECARS = (".vtt", ".srt")


def protect(target: Path, footage: Footage, *runs: Run | None) -> None:
    """Refuses a folder, any evidence of these runs, and the footage by whatever name or link."""
    if target.is_dir():
        raise UserError(f"{target} is a folder. Name a file, such as {target / 'overlay.mp4'}.")
    if not target.exists():
        return
    sources = list(footage.files)
    for run in filter(None, runs):
        run.protect(target)
        with suppress(UserError):
            sources += find_footage(run).files
    if any(target.samefile(media.path) for media in sources):
        raise UserError(f"{target} is the source video, which is never overwritten. Choose another path.")


@contextmanager
def writing(target: Path) -> Iterator[OutputContainer]:
    """A container that appears at `target` only once it is whole. An MP4 can play while it downloads."""
    format = VIDEOS[target.suffix.lower()]
    options = {} if format == "matroska" else {"movflags": "+faststart"}
    with replacing(target) as partial:
        partial.touch()
        with av.open(f"file:{partial.absolute()}", "w", format, container_options=options) as output:
            yield output

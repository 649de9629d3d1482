"""A run's video as a page plays it: linked, or carried in the page."""

import base64
import os
import warnings
from pathlib import Path
from urllib.parse import quote

from enderproof.analysis.errors import AssumptionWarning, OverLimit, UserError
from enderproof.analysis.reports.facts import Film
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.run import Run

EMBED_LIMIT = 256 * 2**20
"""A browser holds the page as one string, of at most 512 MiB."""
UNPLACED = "Nothing ties this video to the journal, so it is taken to begin at 0:00."


def film(
    run: Run, page: Path, safe: Scrubber, video: Path | None, offset: float | None, embed: bool
) -> Film | None:
    """None if the run has no video that plays and the user asked for none."""
    from enderproof.capture.video.footage import find_footage

    try:
        footage = find_footage(run, video, offset)
    except UserError:
        if video or embed:
            raise
        return None
    if offset is None and (footage.given or footage.basis == "assumed") and run.timed:
        from enderproof.capture.sync.align import align

        footage = align(run, footage).footage
    files = list(footage.files)
    if embed and sum(media.path.stat().st_size for media in files) > EMBED_LIMIT:
        raise OverLimit(
            f"The video is over the {EMBED_LIMIT >> 20} MiB that a page can hold. Leave out --embed-video."
        )
    if embed and safe.redact:
        _warn("--redact does not change the video, which may show chat, names and coordinates.")
    return Film(
        [_embedded(media.path) if embed else _linked(media.path, page, safe) for media in files],
        [(files.index(s.media), s.file_s, s.seconds, s.t, s.rate) for s in footage.segments],
        UNPLACED if footage.basis == "assumed" else None,
    )


def _embedded(path: Path) -> str:
    kind = "webm" if path.suffix.lower() in (".webm", ".mkv") else "mp4"
    return f"data:video/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _linked(path: Path, page: Path, safe: Scrubber) -> str:
    """The way from the page to the video, unless it passes through a home folder or names a player."""
    here, there = page.parent.resolve(), path.parent.resolve() / path.name
    way = Path(os.path.relpath(there, here)) if here.anchor == there.anchor else there
    if way.is_absolute() or safe.text(f"/{way.as_posix()}") != f"/{way.as_posix()}":
        way = Path(safe.text(path.name))
        _warn(
            f"The path to the video is private, so the report looks for {way} beside itself. Copy it there."
        )
    return quote(os.fsencode(way.as_posix()))


def _warn(message: str) -> None:
    warnings.warn(message, AssumptionWarning, stacklevel=3)

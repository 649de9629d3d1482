"""`overlay`: an annotated video, a subtitle track, one frame or a contact sheet."""

from pathlib import Path

from enderproof.analysis.dialects.dialect import Dialect
from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath, replacing
from enderproof.analysis.store.run import Run
from enderproof.capture.overlays import layouts
from enderproof.capture.overlays.output import CRF, IMAGES, SIDECARS, VIDEOS, Progress, protect
from enderproof.capture.overlays.placing import Time, moment, placed_footage, span
from enderproof.capture.overlays.story import open_story


def overlay(
    run: Run | StrPath,
    output: StrPath,
    layout: layouts.Layout = "analysis",
    *,
    start: Time | None = None,
    end: Time | None = None,
    at: Time | None = None,
    against: Run | StrPath | None = None,
    subtitles: bool = False,
    video: StrPath | None = None,
    offset: float | None = None,
    sync: bool | None = None,
    actor: str | None = None,
    crf: int = CRF,
    dialect: StrPath | Dialect | None = None,
    origin: str | None = None,
    progress: Progress | None = None,
) -> Path:
    """Draws a layout, which is a name or a list of layers, on the run's video. Returns the path written.

    The suffix of `output` chooses what is made: a video, a file of subtitles, or an image, which is the
    frame `at` a time or else a contact sheet. `start`, `end` and `at` are run times such as `"1:40.2"`.
    `subtitles` adds a subtitle track to a copy of the video, instead of burning the layers in.
    """
    target, layers = Path(output), layouts.layout(layout)
    suffix = target.suffix.lower()
    _refuse_mismatch(target, at, start is not None or end is not None, subtitles, crf)
    subtitles = subtitles or suffix in SIDECARS
    story = open_story(run, actor, against, dialect, origin)
    # Looking at the picture would take longer than all the rest of a subtitle track.
    footage = placed_footage(story.run, video, offset, sync if subtitles or sync is not None else True)
    protect(target, footage, story.run, story.against)
    first, last = span(footage, start, end)
    tell = progress or (lambda done, total: None)
    # Each kind of output imports only what it needs: subtitles, no OpenCV and no font.
    if suffix in IMAGES:
        from enderproof.capture.overlays.stills import contact_sheet, still

        if at is None:
            image = contact_sheet(story, footage, layers, first, last)
        else:
            image = still(story, footage, layers, moment(footage, at))
        with replacing(target) as partial:
            image.save(partial, quality=90)
    elif suffix in SIDECARS:
        from enderproof.capture.overlays.cues import cues, write_sidecar

        write_sidecar(cues(story, footage, first, last), target)
    elif subtitles:
        from enderproof.capture.overlays.subtitling import subtitle

        subtitle(story, footage, target, first, last, tell)
    else:
        from enderproof.capture.overlays.burning import burn

        burn(story, footage, layers, target, first, last, crf, tell)
    return target


def _refuse_mismatch(target: Path, at: Time | None, spanned: bool, subtitles: bool, crf: int) -> None:
    suffix = target.suffix.lower()
    if suffix not in (known := (*VIDEOS, *IMAGES, *SIDECARS)):
        raise UserError(f"Cannot tell what to write to {target}. End its name in {', '.join(known)}.")
    if at is not None and (suffix not in IMAGES or spanned):
        raise UserError("--at takes one frame. Write it to a .png or .jpg file, without --from and --to.")
    if subtitles and suffix in IMAGES:
        raise UserError("An image has no subtitle track. Write a .mp4, .mkv, .vtt or .srt file.")
    # At 0, x264 writes a lossless profile that browsers do not play.
    if not 1 <= crf <= 51:
        raise UserError(f"The quality {crf} is out of range. Pass --crf from 1 (best) to 51.")

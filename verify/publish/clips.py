"""`clips`: a short annotated video of each finding, death and failed check, and of the kill."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from enderproof.analysis.dialects.dialect import Dialect
from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath
from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock
from enderproof.capture.overlays import layouts
from enderproof.capture.overlays.burning import burn
from enderproof.capture.overlays.layers.headers import Caption
from enderproof.capture.overlays.layers.wording import joined
from enderproof.capture.overlays.output import CRF, Progress, protect
from enderproof.capture.overlays.placing import placed_footage, span
from enderproof.capture.overlays.story import Story, open_story
from enderproof.capture.video.media import BadVideo
from enderproof.verify.outcome import Status
from enderproof.verify.policies.policy import Policy
from enderproof.verify.verdict import Verdict
from enderproof.verify.verification import verify

LONGEST_S = 30.0
"""Of a long episode, the start is enough to show what it was."""


@dataclass(frozen=True)
class Clip:
    """`kind` is a finding's, `death`, `kill` or `check-ID`. With no `path`, `missing` says why."""

    kind: str
    t: float | None
    seconds: float
    message: str
    path: Path | None = None
    missing: str | None = None


def clips(
    run: Run | StrPath,
    output: StrPath,
    layout: layouts.Layout = "analysis",
    *,
    before: float = 5.0,
    after: float = 5.0,
    policy: StrPath | Policy = "speedrun",
    world: StrPath | None = None,
    against: Run | StrPath | None = None,
    video: StrPath | None = None,
    offset: float | None = None,
    sync: bool = True,
    actor: str | None = None,
    dialect: StrPath | Dialect | None = None,
    origin: str | None = None,
    progress: Progress | None = None,
) -> list[Clip]:
    """Writes the clips into the folder `output`, and returns them in order of time.

    `before` and `after` are the seconds shown around each. The checks are those of `policy`.
    """
    folder, layers = Path(output), layouts.layout(layout)
    if not (before >= 0 and after >= 0 and 0 < before + after < math.inf):
        raise UserError("A clip needs some length. Pass --before and --after as seconds, from 0 up.")
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for the clips.")
    story = open_story(run, actor, against, dialect, origin)
    footage = placed_footage(story.run, video, offset, sync)
    verdict = verify(story.run, policy, world=world, video=video, offset=offset, hashes=False)
    found = sorted(_subjects(story, verdict), key=lambda clip: (clip.t is None, clip.t, clip.kind))
    spans: dict[int, tuple[float, float]] = {}
    for number, clip in enumerate(found):
        if clip.t is None:
            found[number] = replace(clip, missing="It cites no time")
            continue
        try:
            spans[number] = span(footage, clip.t - before, clip.t + min(clip.seconds, LONGEST_S) + after)
        except UserError:
            found[number] = replace(clip, missing="The video does not show it")
        else:
            found[number] = replace(clip, path=folder / _name(clip, len(spans), len(found)))
    for path in filter(None, (clip.path for clip in found)):
        protect(path, footage, story.run, story.against)
    done, total = 0.0, sum(end - start for start, end in spans.values())

    def tell(seconds: float, _: float) -> None:
        if progress:
            progress(done + seconds, total)

    for number, (start, end) in spans.items():
        clip = found[number]
        title = (
            f"Failed {clip.kind.replace('-', ' ', 1)}"
            if clip.kind.startswith("check-")
            else story.spoken(clip.kind)
        )
        caption = Caption(joined(f"{title} at {clock(clip.t)}", clip.message))
        try:
            burn(story, footage, [caption, *layers], clip.path or folder, start, end, CRF, tell)
        except BadVideo as error:
            found[number] = replace(clip, path=None, missing=f"{error.path.name} {error.fault}")
        done += end - start
    return found


def _subjects(story: Story, verdict: Verdict) -> Iterator[Clip]:
    for one in story.episodes.items:
        yield Clip(one.kind, one.start, one.end - one.start, story.safe(one.message))
    for t, split in story.splits:
        if split.name == "kill_dragon":
            yield Clip("kill", t, 0.0, "The dragon dies")
    for result in verdict.checks:
        if result.status is Status.FAIL:
            first = next((place.t for place in result.evidence if place.t is not None), None)
            yield Clip(f"check-{result.id}", first, 0.0, story.safe(result.message))


def _name(clip: Clip, number: int, count: int) -> str:
    kind = re.sub(r"[^a-z0-9]+", "-", clip.kind.lower())[:60]
    minutes, seconds = divmod(int(max(clip.t or 0, 0)), 60)
    return f"{number:0{max(2, len(str(count)))}}-{kind}-{minutes}m{seconds:02}s.mp4"

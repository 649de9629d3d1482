"""The run as subtitles."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from enderproof.analysis.files import replacing
from enderproof.analysis.text import clock, plain
from enderproof.capture.overlays.layers.wording import joined
from enderproof.capture.overlays.moment import Moment
from enderproof.capture.overlays.story import NOTICE_S, Story
from enderproof.capture.video.timeline import Footage

# Players find HTML tags, entities, ASS overrides and MicroDVD codes in any subtitle format,
# and no escape works in all of them. Look-alikes mean nothing to any.
_INERT = str.maketrans("<>{}\\&", "‹›｛｝＼＆")
_ARROW = re.compile("-+>")
_LINE = 110


class Cue(NamedTuple):
    """In milliseconds of the output."""

    start: int
    end: int
    text: str


def cues(story: Story, footage: Footage, start: float, end: float) -> Iterator[Cue]:
    """What is shown from video time `start` to `end`. A cue lasts until any of its facts changes."""
    spans = (cue for cue in _spans(story, footage, start, end) if cue.end > cue.start)
    for text, group in groupby(spans, lambda cue: cue.text):
        same = list(group)
        if text:
            yield Cue(same[0].start, same[-1].end, text)


def _spans(story: Story, footage: Footage, start: float, end: float) -> Iterator[Cue]:
    for segment in footage.segments:
        at, stop = max(start, segment.video_s), min(end, segment.end_s)
        while at < stop:
            text, until = "", stop
            if segment.t is not None:
                now = Moment(story, segment.t + (at - segment.video_s) * segment.rate)
                text = "\n".join(filter(None, (_inert(story.safe(line)) for line in _lines(now))))
                until = min(stop, max(at + 1e-6, segment.video_s + (now.until - segment.t) / segment.rate))
            yield Cue(round((at - start) * 1000), round((until - start) * 1000), text)
            at = until


def _inert(line: str) -> str:
    return plain(_ARROW.sub("→", line), _LINE).translate(_INERT)


def _lines(now: Moment) -> Iterator[str]:
    story = now.story
    if episode := now.episode:
        lost = f", {clock(episode.lost_s, 0)} lost" if episode.lost_s else ""
        yield joined(story.spoken(episode.kind) + lost, episode.message)
    news = []
    if (split := now.current(story.splits)) and not now.past((t := split.t or 0) + NOTICE_S):
        gap = f" ({t - story.rival_splits[split.name]:+.1f} s)" if split.name in story.rival_splits else ""
        news.append(f"{story.spoken(split.name)} at {clock(t)}{gap}")
    if (count := now.count(story.blasts.times)) and not now.past(story.blasts.times[count - 1] + NOTICE_S):
        damage = story.blasts.items[count - 1]
        news.append(f"Blast {count}" + ("" if damage is None else f": {damage:.0f} damage"))
    yield joined(*news)
    provenance, stage = story.run.claims.provenance, now.stage
    yield joined(
        None if provenance == "recorded" else f"{provenance} run",
        stage and story.spoken(stage),
        now.objective,
    )
    if action := now.action:
        yield f"Action {now.step.n}: {action}"


def write_sidecar(found: Iterable[Cue], target: Path) -> None:
    """WebVTT, which browsers take, or SubRip, by the suffix."""
    web = target.suffix.lower() == ".vtt"

    def stamp(ms: int) -> str:
        whole = f"{ms // 3600000:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02}"
        return f"{whole}{'.' if web else ','}{ms % 1000:03}"

    with replacing(target) as partial, partial.open("w", encoding="utf-8") as file:
        file.write("WEBVTT\n\n" if web else "")
        for number, cue in enumerate(found, 1):
            file.write(f"{number}\n{stamp(cue.start)} --> {stamp(cue.end)}\n{cue.text}\n\n")

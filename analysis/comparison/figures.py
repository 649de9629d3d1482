"""The figures of one run that a comparison needs."""

from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from enderproof.analysis.files import StrPath
from enderproof.analysis.models.prices import Prices
from enderproof.analysis.models.usage import known_sum
from enderproof.analysis.overview.totals import summary
from enderproof.analysis.store.run import Run

Ends = tuple[str, str]
"""What a stretch of a run begins and ends with. Two stretches compare only if both ends match."""


class Figures(NamedTuple):
    totals: dict[str, Any]
    reached: list[str]
    stages: dict[Ends, float]
    segments: dict[Ends, float]


def figures(run: Run | Path, dialect: StrPath | None, origin: str | None, prices: Prices) -> Figures:
    summed = summary(run, dialect, origin, prices)
    if summed.run is not run:
        summed.run.close()
    told = summed.data
    loops = [finding for finding in told["findings"] if finding["kind"] == "loop"]
    splits = [split for split in told["splits"] if split["t"] is not None]
    totals = {
        "run": told["run"],
        "provenance": told["provenance"],
        "origin": told["origin"],
        "elapsed_s": told["elapsed_s"],
        "video_s": told["efficiency"]["video_s"],
        "last_split": splits[-1]["name"] if splits else None,
        "steps": told["steps"],
        "failed_actions": told["efficiency"]["failed_actions"],
        "deaths": told["deaths"],
        "loops": len(loops) if told["steps"] else None,
        "loop_s": known_sum(loop["seconds"] for loop in loops) if loops else 0 if told["steps"] else None,
        "model_calls": known_sum(model["calls"] for model in told["models"]),
        "cost_usd": known_sum(model["cost_usd"] for model in told["models"]),
        "blasts": told["efficiency"]["blasts"],
        "blast_intervals_s": told["efficiency"]["blast_intervals_s"],
    }
    marks = [(told["origin"], 0.0), *((split["name"], split["t"]) for split in splits if split["t"] >= 0)]
    segments = {(begin, end): later - t for (begin, t), (end, later) in pairwise(marks)}
    return Figures(totals, [split["name"] for split in splits], _stages(told, totals["last_split"]), segments)


def _stages(told: dict[str, Any], last_split: str | None) -> dict[Ends, float]:
    """A stage ends with the next one. The last ends with the run, wherever that had got to."""
    stages: dict[Ends, float] = {}
    for actor in told["actors"]:
        own = [stage for stage in told["stages"] if stage["actor"] == actor]
        names = [stage["name"] if len(told["actors"]) == 1 else f"{actor}: {stage['name']}" for stage in own]
        ends = pairwise([*names, f"the end, after {last_split}" if last_split else "the end"])
        stages |= {pair: stage["seconds"] for pair, stage in zip(ends, own, strict=True)}
    return stages

"""Each model call: why it was made, and what changed after it."""

from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise
from statistics import median
from typing import Any

from enderproof.analysis.loops.progress import progress
from enderproof.analysis.models.prices import Prices
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run
from enderproof.analysis.timing.stages import visits
from enderproof.analysis.timing.track import tracks

NEARBY_STEPS = 3
FEWEST_BEATS = 3
NO_LIMIT = 2**60

Call = dict[str, Any]


def calls(run: Run, prices: Prices, controllers: bool = True, limit: int = NO_LIMIT) -> list[Call]:
    """The first `limit` calls in order. A controller is called at every step, and may be left out."""
    found = [
        row._asdict() for row in run.rows(query(__file__, "calls"), controllers=controllers, limit=limit)
    ]
    series: dict[tuple[str, str], list[Call]] = defaultdict(list)
    for call in found:
        tokens = (call[f"{kind}_tokens"] for kind in ("input", "cached", "output"))
        call["cost_usd"] = prices.cost(call["model"], *tokens, logged=call["cost_usd"])  # type: ignore[misc]
        series[call["actor"], call["role"]].append(call)
    stepping = {(row.actor, row.role) for row in run.rows(query(__file__, "stepping"))} if found else set()
    for (actor, role), own in series.items():
        _place_in_stages(run, actor, own)
        _compare_steps(run, actor, own)
        every_step = role == "controller" or (actor, role) in stepping
        _explain(own, every_step, len(own) <= len(tracks(run).get(actor, ())))
    return found


def _asked(call: Call) -> float | None:
    return None if call["t"] is None else float(call["t"] - (call["latency_s"] or 0))


def _place_in_stages(run: Run, actor: str, own: list[Call]) -> None:
    stays = [stay for stay in visits(run) if stay.actor == actor]
    starts = [stay.start_s for stay in stays]
    for call in own:
        if call["stage"] is None and stays and (asked := _asked(call)) is not None:
            call["stage"] = stays[max(bisect_right(starts, asked) - 1, 0)].name


def _compare_steps(run: Run, actor: str, own: list[Call]) -> None:
    track, state = tracks(run).get(actor), progress(run).get(actor)
    for call in own:
        before, after = call.pop("n_before"), call.pop("n_after")
        call |= {"failures_before": None, "failures_after": None, "progress_after": None}
        if track is None or state is None:
            continue
        if before:
            call["failures_before"] = (
                track.failed[max(before - NEARBY_STEPS, 0) : before].tolist().count(True)
            )
        if after:
            following = slice(after - 1, after - 1 + NEARBY_STEPS)
            call["failures_after"] = track.failed[following].tolist().count(True)
            made = True in state.made[following].tolist()
            call["progress_after"] = made or (None if state.blind[after - 1] else False)


def _explain(own: list[Call], every_step: bool, occasional: bool) -> None:
    """Infers the triggers that were not logged, and notes each change of objective."""
    asked = [t for t in map(_asked, own) if t is not None]
    gaps = [b - a for a, b in pairwise(asked)] if len(asked) == len(own) else []
    usual = median(gaps) if gaps else 0
    on_time = [abs(gap - usual) < usual / 4 for gap in gaps]
    has_timer = sum(on_time) >= max(FEWEST_BEATS, len(gaps) / 2)
    objective = None
    for i, call in enumerate(own):
        signs = {
            "decision": every_step,
            "first call": i == 0,
            "stage change": call["stage"] != own[i - 1]["stage"],
            # A model that is called several times a step would have been called anyway.
            "failures": occasional and (call["failures_before"] or 0) > 1,
            "timer": has_timer and on_time[i - 1],
        }
        likely = next((trigger for trigger, shown in signs.items() if shown), None)
        call["trigger_inferred"] = call["trigger"] is None and likely is not None
        call["trigger"] = call["trigger"] or likely
        call["objective_changed"] = None if call["objective"] is None else call["objective"] != objective
        objective = call["objective"] or objective

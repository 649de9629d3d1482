"""Precision and recall of the loop detector on generated episodes, beside two fixed rules.

python -m benchmarks.loops --episodes 600 --seed 900000
"""

import argparse
import tempfile
import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from enderproof.analysis.errors import AssumptionWarning
from enderproof.analysis.loops.circles import loops
from enderproof.analysis.store.run import as_run
from fixtures.episodes.formats import write
from fixtures.episodes.generate import Episode, episode


@dataclass
class Score:
    found: int = 0
    missed: Counter[str] = field(default_factory=Counter)
    false: Counter[str] = field(default_factory=Counter)

    def add(self, case: Episode, alarms: list[range], forgiving: bool) -> None:
        """An alarm is right if it covers half of the loop and lies mostly inside it; a second one is false.

        A fixed rule only halts an agent, so for it any number of alarms that touch the loop count as one.
        """
        truth = set(case.scene_steps) if case.is_loop else set()
        if forgiving:
            right = any(truth & set(alarm) for alarm in alarms)
            wrong = int(any(not truth & set(alarm) for alarm in alarms))
        else:
            right = any(2 * len(truth & set(alarm)) >= max(len(truth), len(alarm)) for alarm in alarms)
            wrong = len(alarms) - right
        self.found += right
        self.missed[case.scene] += case.is_loop and not right
        self.false[case.scene] += wrong

    @property
    def precision(self) -> float:
        return self.found / max(self.found + self.false.total(), 1)

    @property
    def recall(self) -> float:
        return self.found / max(self.found + self.missed.total(), 1)


def repeats(items: Sequence[Hashable], period: int, length: int) -> list[range]:
    """The windows of `length` steps that go round exactly `period` different items."""
    windows = ((i, items[i : i + length]) for i in range(len(items) - length + 1))
    return [
        range(i + 1, i + length + 1)
        for i, window in windows
        if window[period:] == window[:-period] and len(set(window)) == period
    ]


def four_pairs_or_six_alternations(case: Episode) -> list[range]:
    pairs = [(move.action, move.ok, move.outcome) for move in case.moves]
    return repeats(pairs, 1, 4) + repeats(pairs, 2, 6)


def five_identical_calls(case: Episode) -> list[range]:
    return repeats([move.action for move in case.moves], 1, 5)


def measure(seeds: range, folder: Path) -> tuple[dict[str, Score], list[bool]]:
    """Each detector's score, and for each loop that enderproof found, whether its period was right."""
    rules = (four_pairs_or_six_alternations, five_identical_calls)
    scores = {name: Score() for name in ("enderproof", *(rule.__name__ for rule in rules))}
    periods = []
    for seed in seeds:
        case = episode(seed)
        with (
            warnings.catch_warnings(action="ignore", category=AssumptionWarning),
            as_run(write(folder / str(seed), case.moves, case.format)) as run,
        ):
            found = [finding.details for finding in loops(run)]
        scores["enderproof"].add(case, [range(f["first_step"], f["last_step"] + 1) for f in found], False)
        periods += [f["period"] == case.period for f in found[:1] if case.is_loop]
        for rule in rules:
            scores[rule.__name__].add(case, rule(case), True)
    return scores, periods


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--episodes", type=int, default=600)
    parser.add_argument("--seed", type=int, default=900_000, help="the first seed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scores, periods = measure(range(options.seed, options.seed + options.episodes), Path(folder))
    print("| Detector | Found | Missed | False alarms | Precision | Recall |\n|---|---|---|---|---|---|")
    for name, score in scores.items():
        counts = f"{score.found} | {score.missed.total()} | {score.false.total()}"
        print(f"| {name.replace('_', ' ')} | {counts} | {score.precision:.3f} | {score.recall:.3f} |")
    own = scores["enderproof"]
    print(f"\nRight period: {sum(periods)} of {len(periods)}")
    print(f"Missed: {dict(+own.missed)}\nFalse alarms: {dict(+own.false)}")


if __name__ == "__main__":
    main()

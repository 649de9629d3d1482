"""Times every feature on every input, and prints the tables of docs/speed.md.

python dev.py bench [--only "ten hours" ...] [--seed N] [--work DIR] [--repeats N]
"""

import argparse
import os
import platform
import random
import sys
import tempfile
from pathlib import Path

from benchmarks import cases, overlay
from benchmarks.inputs import MAKERS, journal_bytes, made
from benchmarks.measure import Cost, cli, measure, python
from benchmarks.targets import Results, targets

OVERLAY_RUN = Path("fixtures/runs/arena-duo")
OVERLAY_MINUTES = 9
WRITTEN_EVENTS = 200_000
_HUGE = ("4 GB", "a million steps")
_REPEATED = ("verify", "summary", "sql")
_NODE_LIMIT = 512 * 2**20
_ANY_VERDICT = (0, 1, 3)
_MET = {True: "met", False: "**missed**", None: ""}


def time_input(name: str, run: Path, work: Path, repeats: int) -> Results:
    results: Results = {}
    size = journal_bytes(run)
    policy: object = work / ("no-video.toml" if name in ("ten hours", "4 GB") else "no-content.toml")
    if name.startswith("team"):
        policy = "team"
    repeats = 1 if name in _HUGE else repeats

    def timed(label: str, command: list[object], codes: tuple[int, ...] = (0,), times: int = repeats) -> None:
        results[name, label] = measure(command, times, codes)
        print(f"{name}: {label}: {_cell(results[name, label])}", file=sys.stderr)

    if name == "500 runs":
        runs = sorted(run.glob("*/runs/run"))
        timed("verify", cli("verify", *runs, "--policy", policy), times=1)
        return results
    if "steps" in name:
        timed("finding loops", cases.loop_detection(run))
        cost = results[name, "finding loops"]
        results[name, "finding loops"] = cost._replace(seconds=float(cost.output))
        if name not in _HUGE:
            return results
    elif not name.startswith("team"):
        for label, command in cases.references(run / "events.jsonl").items():
            if size < _NODE_LIMIT or label == "bare DuckDB scan":
                timed(label, command, times=repeats if "json" not in label else 1)
    # Only the runs of the Astra/JEV generator are meant to verify.
    verdicts = _ANY_VERDICT if "steps" in name or name.startswith("team") else (0,)
    for label, (command, call) in cases.features(run, policy, work).items():
        times = repeats if label.startswith(_REPEATED) or size < 50e6 else 1
        timed(label, command, verdicts if label.startswith("verify") else (0,), times)
        timed(f"{label}, Python", call, times=times)
    if name == "nine minutes":
        timed("verify with video content", cli("verify", run))
    if name == "ten hours" and sys.platform == "linux":
        timed("second question", cases.second_question(run), times=1)
    if name.startswith("team"):
        timed("chart libraries' import", python("import matplotlib.pyplot, jinja2"))
    return results


def print_costs(results: Results) -> None:
    print("| Input | Work | Command line | Python |\n|---|---|---|---|")
    for (name, label), cost in results.items():
        if not label.endswith(", Python") and label != "second question":
            print(f"| {name} | {label} | {_cell(cost)} | {_cell(results.get((name, f'{label}, Python')))} |")


def _cell(cost: Cost | None) -> str:
    return f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB" if cost else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=[*MAKERS, "overlay", "writer"])
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="fresh by default")
    parser.add_argument("--work", type=Path, help="keeps the inputs, about 6 GB, for the same seed")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    chosen = options.only or [*MAKERS, "overlay", "writer"]
    results: Results = {}
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        (work / "no-content.toml").write_text('skip = ["video-content"]')
        (work / "no-video.toml").write_text('skip = ["video", "video-content"]\nrequire = ["world"]')
        sizes = {}
        for name in filter(MAKERS.__contains__, chosen):
            run = made(name, options.work or work, options.seed)
            sizes[name] = journal_bytes(run)
            results |= time_input(name, run, work, options.repeats)
        if "overlay" in chosen:
            rows = overlay.rows(overlay.lengthened(OVERLAY_RUN, work, OVERLAY_MINUTES), work, repeats=1)
            results |= {("arena video", label): cost for label, cost in rows}
        if "writer" in chosen:
            for label, command in cases.writers(work / "written", WRITTEN_EVENTS).items():
                results[f"{WRITTEN_EVENTS:,} events", label] = measure(command, options.repeats)
    print(f"Seed {options.seed}; {os.cpu_count()} cores, Python {platform.python_version()}.")
    print("Journals: " + "; ".join(f"{name}, {size / 1e6:,.0f} MB" for name, size in sizes.items()) + ".\n")
    print("| Work | Target | Measured | |\n|---|---|---|---|")
    for work_name, target, measured, met in targets(results, sizes):
        print(f"| {work_name} | {target} | {measured} | {_MET[met]} |")
    print()
    print_costs(results)


if __name__ == "__main__":
    main()

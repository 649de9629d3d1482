"""Runs a policy's checks on one run or on many."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from enderproof.analysis.campaign.fanout import fan_out
from enderproof.analysis.campaign.runs import run_paths
from enderproof.analysis.dialects.dialect import Dialect, load_dialect
from enderproof.analysis.errors import UserError
from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import StrPath, sha256
from enderproof.analysis.store.claims import CONFIG
from enderproof.analysis.store.run import Run, as_run, open_run
from enderproof.verify.ahead import journal_hashes, work_ahead
from enderproof.verify.case import Case, Options
from enderproof.verify.checks.catalogue import all_witnesses
from enderproof.verify.checks.check import Check
from enderproof.verify.checks.recording import video as video_witness
from enderproof.verify.journal.observed import record_count
from enderproof.verify.outcome import Status, passed
from enderproof.verify.policies.loading import load_policy, selected
from enderproof.verify.policies.policy import BadPolicy, Policy
from enderproof.verify.verdict import Result, Verdict
from enderproof.verify.witnesses.journal import place
from enderproof.verify.witnesses.layout import absolute

_RUN_FILES = (CONFIG, "events.jsonl", "events.jsonl.gz", "victory.json")


@dataclass(frozen=True)
class Request:
    """Everything but the run, checked once and then sent to each worker."""

    policy: Policy
    options: Options
    dialect: Dialect | None
    origin: str | None
    hashes: bool


def verify(
    run: Run | StrPath | list[Any] | tuple[Any, ...],
    policy: StrPath | Policy = "speedrun",
    *,
    world: StrPath | None = None,
    video: StrPath | None = None,
    logs: StrPath | None = None,
    deep: bool = False,
    offset: float | None = None,
    dialect: StrPath | Dialect | None = None,
    origin: str | None = None,
    checks: Iterable[Check] = (),
    hashes: bool = True,
    junit: StrPath | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
) -> Any:
    """The `Verdict` on whether a run happened as claimed. A list or a folder of runs gives a list.

    `policy` is a built-in name or a TOML file, and `checks` adds your own to it. `world`, `video` and
    `logs` name witnesses that are not where the layout puts them. `hashes=False` leaves out the
    hashes of the inputs, which take a second for each gigabyte.
    """
    if offset is not None and not math.isfinite(offset):
        raise UserError(f"The offset {offset} is not a time. Give seconds, such as --offset 12.5.")
    # A bare video name means that file in each run folder.
    named = video is not None and not Path(video).exists() and Path(video).name == str(video)
    film = Path(video) if named and video else _given("video", video)
    options = Options(_given("world", world), film, _given("logs", logs), deep, offset)
    mapping = None if dialect is None else load_dialect(dialect)
    request = Request(load_policy(policy, checks), options, mapping, origin, hashes)
    runs = run_paths(run)
    several = isinstance(run, list | tuple) or runs not in ([run], [Path(str(run))])
    verdicts = list(_each(request, runs, jobs, cluster)) if several else [_one(request, runs[0])]
    if junit is not None:
        from enderproof.verify.junit import write_junit

        write_junit(verdicts, Path(junit))
    return verdicts if several else verdicts[0]


def _given(flag: str, path: StrPath | None) -> Path | None:
    if path is not None and not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an overlong name)
        raise UserError(f"Nothing at {path}. Check the path given to --{flag}.")
    return None if path is None else Path(path).absolute()


def _each(request: Request, runs: Sequence[Any], jobs: int | None, cluster: str | None) -> Iterator[Verdict]:
    if any(isinstance(run, Run) for run in runs):
        jobs, cluster = 1, None
    items = [Path(run).absolute() if cluster else run for run in runs]
    for run, found in zip(runs, fan_out(partial(_one, request), items, jobs, cluster), strict=True):
        if isinstance(found, BadPolicy):
            raise found
        if isinstance(found, Exception):
            cause = str(found) if isinstance(found, UserError) else f"{type(found).__name__}: {found}"
            path = run.folder if isinstance(run, Run) else Path(run)
            found = replace(_unreadable(path, request.policy, cause), error=cause)
        yield found


def _one(request: Request, given: Run | StrPath) -> Verdict:
    if isinstance(given, Run):
        return _judge(as_run(given, request.dialect, request.origin), request)
    try:
        run = (open_run if request.policy.reads_records else as_run)(given, request.dialect, request.origin)
    except UserError as error:
        path = Path(given)
        is_run = any(os.path.lexists(path / name) for name in _RUN_FILES)
        if not is_run or request.dialect or request.origin:
            raise
        return _unreadable(path, request.policy, str(error))
    with run:
        return _judge(run, request)


def _unreadable(path: Path, policy: Policy, cause: str) -> Verdict:
    result = Result("journal-intact", "integrity", Status.UNPROVEN, cause)
    return Verdict(absolute(path).name, policy.name, None, (result,), folder=str(path))


def _judge(run: Run, request: Request) -> Verdict:
    if not record_count(run):
        verdict = _unreadable(
            run.folder, request.policy, "The journal holds no record. Restore it from its source."
        )
        return replace(verdict, run=run.name, provenance=run.claims.provenance)
    options = request.options
    if options.video and not options.video.is_absolute():
        options = replace(options, video=_given("video", run.folder / options.video))
    case = Case(run, request.policy, options, set(run.journals))
    checks = selected(case.policy)
    work_ahead(run, {one.group for one in checks}, request.hashes)
    results = [_result(one, case) for one in checks]
    results += _missing_witnesses(case, results)
    results = [_with_video_times(result, case) for result in results]
    results.sort(key=lambda result: list(Status).index(result.status))
    inputs = _hashes(case) if request.hashes else {}
    return Verdict(run.name, case.policy.name, run.claims.provenance, tuple(results), inputs, str(run.folder))


def _result(check: Check, case: Case) -> Result:
    outcome = check(case)
    # What a guessed mapping seems to show is no ground for an accusation either.
    if case.run.dialect.drafted and outcome.status is Status.FAIL and check not in case.policy.rules:
        outcome = replace(outcome, status=Status.UNPROVEN)
    lenient = check.id in case.policy.warnings and outcome.status in (Status.FAIL, Status.UNPROVEN)
    status = Status.WARNING if lenient else outcome.status
    return Result(
        check.id, check.group, status, outcome.message, outcome.evidence, outcome.examined, outcome.details
    )


def _missing_witnesses(case: Case, results: list[Result]) -> Iterator[Result]:
    """A required witness counts even if no check that ran has said that it is missing."""
    told = {result.message for result in results if result.status is Status.UNPROVEN}
    for name, witness in all_witnesses().items():
        if case.requires(name):
            present = Check(f"{name}-present", "witnesses", "", lambda _: passed(1, ""), (witness,))(case)
            if present.status is not Status.PASS and present.message not in told:
                yield Result(f"{name}-present", "witnesses", Status.UNPROVEN, present.message)


def _with_video_times(result: Result, case: Case) -> Result:
    footage = case.testimony.get(video_witness.name)
    if footage is None or isinstance(footage, Exception) or footage.basis == "assumed":
        return result

    def timed(cited: Evidence) -> Evidence:
        seconds = footage.to_video(cited.t) if cited.video_s is None and cited.t is not None else None
        return cited if seconds is None else replace(cited, video_s=round(seconds, 3))

    return replace(result, evidence=tuple(map(timed, result.evidence)))


def _hashes(case: Case) -> dict[str, str | None]:
    folder, claims = case.run.folder, case.run.claims
    paths = {*case.inputs, *([folder / claims.file] if claims.file and not claims.error else [])}
    named = {place(case.run, path).file: path for path in paths}
    for kind, path in (("policy", case.policy.file), ("dialect", case.run.dialect.path)):
        if path:
            named[f"{kind}:{path.name}"] = path
    known = journal_hashes(case.run)
    return {name: known.get(path) or _hash(path) for name, path in sorted(named.items())}


def _hash(path: Path) -> str | None:
    try:
        return sha256(path) if path.is_file() else None
    except OSError:
        return None

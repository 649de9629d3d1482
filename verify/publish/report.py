"""`report`: verifies, summarises and writes one run's page, or a campaign's."""

import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote

from enderproof.analysis.campaign.fanout import fan_out
from enderproof.analysis.campaign.runs import Paths, distinct_names, run_paths
from enderproof.analysis.dialects.dialect import Dialect, load_dialect
from enderproof.analysis.errors import AssumptionWarning, UserError
from enderproof.analysis.files import StrPath, replacing
from enderproof.analysis.models.prices import Prices, as_prices
from enderproof.analysis.overview.totals import summary
from enderproof.analysis.reports import campaign, page
from enderproof.analysis.reports.campaign import Entry
from enderproof.analysis.reports.facts import Facts
from enderproof.analysis.reports.rendering import SIGNATURE
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.run import Run, as_run, open_run
from enderproof.verify.policies.loading import load_policy
from enderproof.verify.policies.policy import BadPolicy, Policy
from enderproof.verify.publish.film import film
from enderproof.verify.publish.judging import from_beside, judgement, witnessed_players
from enderproof.verify.verification import verify

SUFFIXES = (".html", ".htm", ".md")


@dataclass(frozen=True)
class _Request:
    """Everything but the run, checked once and then sent to each worker."""

    policy: Policy | None
    world: Path | None
    video: Path | None
    logs: Path | None
    offset: float | None
    dialect: Dialect | None
    origin: str | None
    prices: Prices
    embed_video: bool
    redact: bool
    campaign: str | None
    """The file name of the page that lists the runs."""


def report(
    runs: Paths,
    output: StrPath,
    *,
    policy: StrPath | Policy | None = "speedrun",
    world: StrPath | None = None,
    video: StrPath | None = None,
    logs: StrPath | None = None,
    offset: float | None = None,
    dialect: StrPath | Dialect | None = None,
    origin: str | None = None,
    prices: StrPath | Prices | None = None,
    embed_video: bool = False,
    redact: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
) -> Path:
    """Writes a report, as HTML or Markdown by the suffix of `output`, and returns its path.

    Several runs give a campaign page, and each run's own report in the folder `<output's stem>-runs`.
    A `policy` of None or `"none"` leaves the verdict out.
    """
    target, listed = Path(output), run_paths(runs)
    if target.suffix.lower() not in SUFFIXES:
        raise UserError(f"{target.name} names no format of report. End it in .html or .md.")
    if embed_video and target.suffix.lower() == ".md":
        raise UserError("Markdown cannot hold a video. Write .html, or leave out --embed-video.")
    _guard(target, listed)
    request = _Request(
        None if policy is None or policy == "none" else load_policy(policy),
        _given(world),
        _given(video),
        _given(logs),
        offset,
        None if dialect is None else load_dialect(dialect),
        origin,
        as_prices(prices),
        embed_video,
        redact,
        target.name if len(listed) > 1 else None,
    )
    if len(listed) == 1:
        _publish(request, (listed[0], "", target))
    else:
        entries = list(_entries(request, listed, target, jobs, cluster))
        if all(one.error for one in entries):
            raise UserError(f"No run could be read. {entries[0].name}: {entries[0].error}")
        lay_out = campaign.markdown if target.suffix.lower() == ".md" else campaign.html
        _write(target, lay_out(entries, request.policy.name if request.policy else None))
    return target


def _given(path: StrPath | None) -> Path | None:
    """Workers have other working folders. A bare name that is not here means that file in each run."""
    return None if path is None else Path(path).absolute() if os.path.lexists(path) else Path(path)


def _entries(
    request: _Request, runs: Sequence[Path | Run], target: Path, jobs: int | None, cluster: str | None
) -> Iterator[Entry]:
    safe, folder = Scrubber(redact=request.redact), target.absolute().with_name(f"{target.stem}-runs")
    # A folder is often named after its player or its seed, and which words those are is not yet known.
    names = [
        f"run {i}" if request.redact else safe.text(name) for i, name in enumerate(distinct_names(runs), 1)
    ]
    pages = [folder / f"{slug}{target.suffix}" for slug in _slugs(names)]
    for path in pages:
        _guard(path, runs)
    if any(isinstance(run, Run) for run in runs):
        jobs, cluster = 1, None
    placed = [run if isinstance(run, Run) else run.absolute() for run in runs]
    results = fan_out(partial(_publish, request), zip(placed, names, pages, strict=True), jobs, cluster)
    for run, name, found in zip(placed, names, results, strict=True):
        if isinstance(found, BadPolicy):
            raise found
        if isinstance(found, Exception):
            cause = str(found) if isinstance(found, UserError) else f"{type(found).__name__}: {found}"
            warnings.warn(f"{name} has no report. {cause}", AssumptionWarning, stacklevel=3)
            cause = from_beside(run.folder if isinstance(run, Run) else run, cause)
            found = Entry(name, error="It could not be read." if request.redact else safe.text(cause))
        yield found


def _slugs(names: Sequence[str]) -> Iterator[str]:
    """File names that differ even where the file system ignores case."""
    taken: set[str] = set()
    for name in names:
        slug = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:60] or "run"
        while slug.casefold() in taken:
            slug += f"-{len(taken) + 1}"
        taken.add(slug.casefold())
        yield slug


def _publish(request: _Request, item: tuple[Path | Run, str, Path]) -> Entry:
    given, name, target = item
    whole = request.policy and request.policy.reads_records
    if isinstance(given, Run) or not whole:
        run = as_run(given, request.dialect, request.origin)
    else:
        run = open_run(given, request.dialect, request.origin)
    with nullcontext() if run is given else run:
        facts = _facts(request, run, target)
        if name:
            facts.data["run"] = name
        if target.suffix.lower() == ".md":
            _write(target, page.markdown(facts))
        else:
            _write(target, page.html(facts, _url("..", request.campaign) if request.campaign else None))
        return campaign.entry(facts, name, _url(target.parent.name, target.name))


def _facts(request: _Request, run: Run, target: Path) -> Facts:
    world, video, logs, offset = request.world, request.video, request.logs, request.offset
    totals, judged = summary(run, prices=request.prices), None
    if request.policy:
        verdict = verify(
            run, request.policy, world=world, video=video, logs=logs, offset=offset, hashes=False
        )
        judged = judgement(verdict, totals)
    safe = Scrubber(run, request.redact, witnessed_players(run, world, logs) if request.redact else ())
    if target.suffix.lower() == ".md":
        return Facts(totals, safe, judged)
    return Facts(totals, safe, judged, film(run, target, safe, video, offset, request.embed_video))


def _url(folder: str, name: str) -> str:
    return quote(os.fsencode(f"{folder}/{name}"))


def _guard(target: Path, runs: Sequence[Path | Run]) -> None:
    """A report replaces an earlier report, but no other file of a run."""
    if not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return
    with target.open("rb") as file:
        if SIGNATURE.encode() in file.read(200):
            return
    for run in runs:
        own = [run.folder, *run.journals] if isinstance(run, Run) else [run]
        if any(target.resolve().is_relative_to(path.resolve()) for path in own):
            raise UserError(f"{target} is a file of the run, and no earlier report. Choose another path.")


def _write(target: Path, text: str) -> None:
    with replacing(target) as path:
        path.write_text(text, encoding="utf-8", errors="replace", newline="\n")

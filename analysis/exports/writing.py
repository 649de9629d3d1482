"""The `export` command's work."""

import tempfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from enderproof.analysis.campaign.fanout import fan_out
from enderproof.analysis.campaign.runs import Paths, distinct_names, run_paths
from enderproof.analysis.dialects.locate import locate
from enderproof.analysis.errors import UserError
from enderproof.analysis.exports import perfetto
from enderproof.analysis.exports.atif import write_atif
from enderproof.analysis.exports.parquet import write_parquet
from enderproof.analysis.files import StrPath, replacing
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.run import Run

FORMATS = ("parquet", "perfetto", "atif")


class _Job(NamedTuple):
    run: Path | Run
    name: str
    number: int
    target: Path


def export(
    runs: Paths,
    format: str,
    output: StrPath,
    dialect: StrPath | None = None,
    redact: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
) -> list[Path]:
    """Writes runs in another tool's format, without keys, home paths or addresses, and returns the files.

    `parquet` fills a folder. `perfetto` writes one trace. `atif` writes a file for each run into a folder,
    or one run to `output` if that ends in .json. A run that cannot be read does not hold up the others.
    """
    if format not in FORMATS:
        raise UserError(f"No format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    listed, target = run_paths(runs), Path(output).absolute()
    single = format == "perfetto" or (format == "atif" and target.suffix == ".json")
    if single and (target.is_dir() or (format == "atif" and len(listed) > 1)):
        raise UserError(
            f"{output} cannot hold this export. Name a file for one trace or run, or else a folder."
        )
    if any(isinstance(run, Run) for run in listed):
        jobs, cluster = 1, None
    work = partial(_export_one, format=format, output=target, dialect=dialect, redact=redact)
    with _beside(target) if format == "perfetto" else nullcontext("") as scratch:
        names = distinct_names(listed)
        places = [Path(scratch, str(n)) if format == "perfetto" else target for n in range(len(listed))]
        sources = [run if isinstance(run, Run) else run.absolute() for run in listed]
        results = list(fan_out(work, map(_Job, sources, names, range(len(listed)), places), jobs, cluster))
        written = [path for result in results if isinstance(result, list) for path in result]
        if format == "perfetto" and written:
            with replacing(target) as whole:
                perfetto.join_parts(written, whole)
            written = [target]
    failed = [
        f"{name}: {error}" for name, error in zip(names, results, strict=True) if isinstance(error, Exception)
    ]
    if failed:
        raise UserError("\n".join([*failed, *["The other runs were exported."] * bool(written)]))
    return written


def _export_one(job: _Job, format: str, output: Path, dialect: StrPath | None, redact: bool) -> list[Path]:
    if isinstance(job.run, Run):
        return _write(job.run, job, format, output, redact)
    located = locate(job.run, dialect)._replace(name=job.name)
    with Run(located, data=format == "parquet" and not redact) as run:
        return _write(run, job, format, output, redact)


def _write(run: Run, job: _Job, format: str, output: Path, redact: bool) -> list[Path]:
    run.protect(output)
    safe = Scrubber(run, redact)
    if format == "parquet":
        return write_parquet(run, safe, job.target)
    if format == "perfetto":
        perfetto.write_part(run, safe, job.number, job.target)
        return [job.target]
    named = job.target.suffix == ".json"
    file = job.target if named else job.target / f"{quote(safe.text(job.name), safe=' ()')}.json"
    run.protect(file)
    with replacing(file) as partial_file:
        write_atif(run, safe, partial_file)
    return [file]


def _beside(target: Path) -> "tempfile.TemporaryDirectory[str]":
    """Workers on other machines see the output's storage, but not this machine's temporary folder."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix=".enderproof-", dir=target.parent)
    except OSError as error:
        raise UserError(f"Cannot write in {target.parent}: {error.strerror}. Choose another path.") from error

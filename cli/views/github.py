"""Verdicts as GitHub Actions shows them: annotations on the journal's lines, and a step summary."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from enderproof.analysis.errors import UserError
from enderproof.analysis.text import plain
from enderproof.verify.outcome import Status
from enderproof.verify.verdict import Result, Verdict

LEVELS = {Status.FAIL: "error", Status.UNPROVEN: "error", Status.WARNING: "warning"}
ICONS = {"verified": "✅", "failed": "❌", "unproven": "⚠️"}


def tell_github(verdicts: Sequence[Verdict], stderr: bool) -> None:
    """The runner reads commands from either stream, so `--json` keeps standard output to itself."""
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for verdict in verdicts:
            for result in verdict.checks:
                if result.status in LEVELS:
                    print(annotation(verdict, result), file=sys.stderr if stderr else sys.stdout)
    if target := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(target).open("a", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for verdict in verdicts for line in _summary(verdict))
        except OSError as error:
            raise UserError(f"Cannot write {target}: {error.strerror}. Check GITHUB_STEP_SUMMARY.") from error


def annotation(verdict: Verdict, result: Result) -> str:
    properties: dict[str, object] = {}
    if result.evidence:
        place = result.evidence[0]
        path = Path(os.path.abspath(Path(verdict.folder) / place.file))  # noqa: PTH100 (links stay as named)
        workspace = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd())
        shown = path.relative_to(workspace) if path.is_relative_to(workspace) else path
        properties = {"file": shown.as_posix(), "line": place.line, "endLine": place.last_line}
    properties["title"] = f"{verdict.run}: {result.id} ({result.status})"
    listed = ",".join(
        f"{key}={_data(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    where = f" ({result.where})" if result.where else ""
    return f"::{LEVELS[result.status]} {listed}::{_data(result.message + where)}"


def _data(value: object) -> str:
    return plain(value).replace("%", "%25")


def _summary(verdict: Verdict) -> Iterator[str]:
    notable = [result for result in verdict.checks if result.status in LEVELS]
    rest = [result for result in verdict.checks if result.status not in LEVELS]
    yield f"### {ICONS[verdict.verdict]} {_markdown(verdict.run)}: {verdict.verdict}\n"
    yield f"{_markdown(verdict.headline)}\n"
    yield from _table(notable)
    yield f"<details><summary>{len(rest)} passed or skipped</summary>\n"
    yield from _table(rest)
    yield "</details>\n"


def _table(results: list[Result]) -> Iterator[str]:
    if results:
        yield "| Status | Check | Finding | Where |\n|---|---|---|---|"
        for result in results:
            cells = (result.status, result.id, result.message, result.where)
            yield f"| {' | '.join(map(_markdown, cells))} |"
        yield ""


def _markdown(text: str) -> str:
    """Character references show as text, and start no markup, table cell or link."""
    return re.sub(
        r"[\\`*_\[\]<>|&~$@#!]|:(?=//)|(?<=www)\.", lambda match: f"&#{ord(match[0])};", plain(text)
    )

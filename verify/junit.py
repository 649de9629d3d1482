"""Verdicts as JUnit XML: a suite for each run and a test case for each check."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import replacing
from enderproof.analysis.text import plain
from enderproof.verify.outcome import Status
from enderproof.verify.verdict import Result, Verdict, describe

_TAGS = {Status.FAIL: "failure", Status.UNPROVEN: "error", Status.SKIPPED: "skipped"}


def write_junit(verdicts: Sequence[Verdict], target: Path) -> None:
    _guard(target, verdicts)
    totals = _counts([one for verdict in verdicts for one in verdict.checks])
    # The schema that Jenkins validates against has this count on a suite only.
    del totals["skipped"]
    root = Element("testsuites", totals, name="enderproof")
    for verdict in verdicts:
        suite = SubElement(root, "testsuite", _counts(verdict.checks), name=_legal(verdict.run))
        properties = SubElement(suite, "properties")
        for name in ("verdict", "policy", "provenance"):
            SubElement(properties, "property", name=name, value=_legal(getattr(verdict, name) or "unknown"))
        for result in verdict.checks:
            _add_case(suite, verdict, result)
    indent(root)
    with replacing(target) as partial:
        ElementTree(root).write(partial, encoding="utf-8", xml_declaration=True)


def _guard(target: Path, verdicts: Sequence[Verdict]) -> None:
    """Of the files in a run, only an earlier report is replaced."""
    if target.suffix.lower() == ".xml" or not os.path.isfile(target):  # noqa: PTH113 (overlong names)
        return
    folders = (Path(verdict.folder).resolve() for verdict in verdicts if verdict.folder)
    if any(map(target.resolve().is_relative_to, folders)):
        raise UserError(f"{target} is a file of the run. Choose another path, or one that ends in .xml.")


def _add_case(suite: Element, verdict: Verdict, result: Result) -> None:
    case = SubElement(
        suite, "testcase", name=result.id, classname=_legal(f"{verdict.run}.{result.group}"), time="0"
    )
    text = "\n".join(map(_legal, [result.message, *map(describe, result.evidence)]))
    if result.status not in _TAGS:
        SubElement(case, "system-out").text = f"{result.status}: {text}"
    elif result.status is Status.SKIPPED:
        SubElement(case, "skipped", message=_legal(result.message))
    else:
        SubElement(
            case, _TAGS[result.status], message=_legal(result.message), type=result.status.value
        ).text = text


def _counts(results: Sequence[Result]) -> dict[str, str]:
    names = {Status.FAIL: "failures", Status.UNPROVEN: "errors", Status.SKIPPED: "skipped"}
    counts = {name: str(sum(one.status is status for one in results)) for status, name in names.items()}
    return {"tests": str(len(results)), **counts, "time": "0"}


def _legal(text: str) -> str:
    """XML 1.0 forbids these two as well as the control characters."""
    return re.sub("[\ufffe\uffff]", "\ufffd", plain(text))

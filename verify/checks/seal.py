"""The manifest that closes a run of our own format, and the configuration that was frozen at its start."""

import json
from pathlib import PurePosixPath
from typing import Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import inside, sha256
from enderproof.analysis.text import counted, plain
from enderproof.capture.journal.layout import CONFIG, FORMAT, MANIFEST, SOURCE, VICTORY, VIDEO
from enderproof.capture.journal.seal import Comparison, compare, resaved
from enderproof.capture.video import manifest as video_manifest
from enderproof.capture.video.captures import captures
from enderproof.verify.case import Absent, Case, Unavailable, Witness
from enderproof.verify.checks.check import check
from enderproof.verify.outcome import Outcome, and_more, cite, judge, passed, skipped, unproven
from enderproof.verify.witnesses.layout import RUN_LOG, RUN_OPS

_EVIDENCE_FOLDERS = {SOURCE, "server", "world", "logs"}
_EVIDENCE_FILES = {CONFIG, VICTORY, VIDEO, video_manifest.NAME, RUN_LOG, RUN_OPS, "latest.log", "server.log"}
_OTHER_FORMAT = f"Only a run of format {FORMAT} is sealed"


@Witness
def seal(case: Case) -> Comparison:
    """`manifest.json`, which holds the hash of every file in a run of our own format."""
    if not _own_format(case):
        raise Absent(_OTHER_FORMAT)
    if not (case.run.folder / MANIFEST).exists():
        raise Absent(f"No {MANIFEST}: the run was never closed, or its seal was removed")
    case.uses(case.run.folder / MANIFEST)
    return compare(case.run.folder)


@check("seal")
def seal_intact(case: Case) -> Outcome:
    """Every file that `manifest.json` lists has the listed hash, and no evidence was added since.

    A run of format `enderproof/1` is unproven without its seal, or without a sealed file. Other line ends,
    blank lines and a byte-order mark are not edits, and a report or an overlay saved in the folder is not
    evidence. A policy that needs no win lets off a journal that stands alone, and a run that was never
    closed; a closed run without its seal is unproven under any policy. Someone who edits a file and seals
    the run again is not caught here.
    """
    if not _own_format(case) and not case.requires("seal"):
        return skipped(_OTHER_FORMAT)
    if excuse := _excuse(case):
        return skipped(excuse)
    try:
        found = seal(case)
    except Unavailable as error:
        return unproven(str(error))
    faults = [
        (f"{plain(name, 80)} changed after the run was sealed", Evidence(name)) for name in found.changed
    ]
    faults += [
        (f"{plain(name, 80)} is not under the seal", Evidence(name)) for name in _evidence(case, found.added)
    ]
    if faults:
        return judge(faults, len(found.sealed), "")
    if missing := [name for name in found.missing if not _given_elsewhere(case, found.sealed[name], name)]:
        words = f"{plain(missing[0], 80)} is sealed, but missing{and_more(len(missing))}"
        return unproven(words, *map(Evidence, missing))
    ends = f", {len(found.resaved)} of them saved again with other line ends" if found.resaved else ""
    return passed(len(found.sealed), f"The seal holds for {counted(len(found.sealed), 'file')}{ends}")


@check("seal")
def config_frozen(case: Case) -> Outcome:
    """`run-config.json` has the hash that the journal recorded at every start.

    So the claims were made before play, and held across restarts.
    """
    if not _own_format(case):
        return skipped(f"Only a run of format {FORMAT} records its configuration's hash")
    path = inside(case.run.folder, CONFIG)
    if not path.is_file():
        if excuse := _excuse(case):
            return skipped(excuse)
        return unproven(f"No {CONFIG}. Restore it from the run's source")
    actual, starts = sha256(case.uses(path)), _starts(case)
    logged = {digest for _, record in starts if isinstance(digest := record.get("config_sha256"), str)}
    wrong = {digest for digest in logged if digest.lower() != actual and not resaved(path, digest)}
    faults = [
        (f"{CONFIG} is not the one that the run began with", place)
        for place, record in starts
        if str(record.get("config_sha256")) in wrong
    ]
    silent = [place for place, record in starts if str(record.get("config_sha256")) not in logged]
    if not faults and (silent or not starts):
        outcome = skipped if _excuse(case) else unproven
        return outcome(f"The journal does not record the hash of {CONFIG} at every start", *silent)
    return judge(faults, len(starts), f"The configuration is as frozen at {counted(len(starts), 'start')}")


def _excuse(case: Case) -> str | None:
    """Why a policy that requires only the journal can do without the seal."""
    if case.policy.must_win or case.requires("seal") or (case.run.folder / MANIFEST).exists():
        return None
    if not (case.run.folder / CONFIG).exists():
        return "The journal stands alone, with no configuration or seal"
    edges = "SELECT kind FROM marks WHERE kind IN ('start', 'stop') ORDER BY file DESC, line DESC LIMIT 1"
    return None if case.run.value(edges) == "stop" else "The run was never closed, so it has no seal"


def _starts(case: Case) -> list[tuple[Evidence, dict[str, Any]]]:
    rows = case.run.rows("SELECT file, line, t, data FROM marks WHERE kind = 'start' ORDER BY file, line")
    return [(cite(row), record) for row in rows if isinstance(record := json.loads(row.data or "0"), dict)]


def _own_format(case: Case) -> bool:
    """Any one trace of the format is enough, so that stripping the others does not lift the seal."""
    return case.run.claims.raw.get("format") == FORMAT or any(
        record.get("format") == FORMAT or "config_sha256" in record or {"seq", "mono"} <= record.keys()
        for _, record in _starts(case)
    )


def _evidence(case: Case, names: list[str]) -> list[str]:
    """Those that a verdict could rest on."""
    folder = case.run.folder
    read = {path.relative_to(folder).as_posix() for path in case.run.journals if path.is_relative_to(folder)}
    read |= _EVIDENCE_FILES | {capture.path for capture in captures(case.run) if capture.path}
    return [
        name
        for name in names
        if name in read
        or name.partition("/")[0] in _EVIDENCE_FOLDERS
        or name.endswith((".started.json", ".finished.json"))
    ]


def _given_elsewhere(case: Case, digest: str, name: str) -> bool:
    """A video is often kept apart from its run, and named with `--video`."""
    video = case.options.video
    return bool(
        video and PurePosixPath(name).suffix == ".mp4" and video.is_file() and sha256(video) == digest
    )

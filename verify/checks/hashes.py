"""Files still have the hashes that were written down for them."""

import os

from enderproof.analysis.errors import OutsideRun
from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import inside, read_json, sha256
from enderproof.analysis.store.claims import CONFIG
from enderproof.analysis.text import counted, plain
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.outcome import Outcome, failed, judge, passed, skipped, unproven

STORED = "verification.json"


@check("claims", replaces=["sourceUnchanged"])
def source_unchanged(case: Case) -> Outcome:
    """Each file in the run's own `source/` has the hash that the configuration froze.

    The checkout may have moved on. A `source/` folder whose hashes are gone leaves the run unproven.
    """
    folder, hashes = case.run.folder, case.run.claims.source_sha256 or {}
    source = inside(folder, "source")
    if not hashes:
        if source.is_dir() and any(source.iterdir()):
            return unproven(f"source/ is there, but {CONFIG} has no hashes for it", Evidence(CONFIG))
        return skipped("The run hashes no source files")
    faults, missing = [], []
    for logged, frozen in hashes.items():
        name = logged.replace("\\", "/")
        place = Evidence(f"source/{name}")
        try:
            path = inside(source, name)
        except OutsideRun:
            faults.append((f"{CONFIG} hashes {plain(name, 80)}, which is outside source/", Evidence(CONFIG)))
            continue
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            missing.append(place)
        elif sha256(case.uses(path)) != frozen.lower():
            faults.append((f"{plain(place.file, 80)} is not the file that was hashed", place))
    if missing and not faults:
        return unproven(f"{counted(len(missing), 'hashed file')} missing from source/", *missing)
    return judge(faults, len(hashes), f"{counted(len(hashes), 'source file')} unchanged")


@check("claims", replaces=["fullRun"])
def stored_verification(case: Case) -> Outcome:
    """A stored `verification.json` describes this run and this journal. Its verdict counts for nothing.

    With `--deep`, the video's hash is compared too.
    """
    run, here = case.run, Evidence(STORED)
    if not os.path.lexists(run.folder / STORED):
        return skipped(f"The run has no {STORED}")
    stored = read_json(case.uses(inside(run.folder, STORED)))
    stored = stored if isinstance(stored, dict) else {}
    stated = {
        "run": (run.claims.run, run.name) if run.claims.run else (),
        "seed": (case.claim("seed"),) if case.claim("seed") else (),
    }
    for key, allowed in stated.items():
        if allowed and stored.get(key) is not None and str(stored[key]) not in allowed:
            return failed(f"{STORED} is for the {key} {plain(stored[key], 60)}", here)
    journal = run.journals[0]
    files = {"eventsSha256": journal} if journal.suffix != ".gz" else {}
    if case.options.deep and isinstance(stored.get("video"), str):
        from enderproof.capture.video.footage import logged_file

        if video := logged_file(run.folder, stored["video"]):
            files["fileSha256"] = video
    hashed = {key: path for key, path in files.items() if isinstance(stored.get(key), str)}
    for key, path in hashed.items():
        if sha256(path) != stored[key].lower():
            words = (
                f"{path.name} has changed since {STORED} was written. Restore it, or delete the stale report."
            )
            return unproven(words, here, Evidence(path.name))
    if not hashed:
        return skipped(f"{STORED} holds no hash of the journal")
    return passed(len(hashed), f"The journal is the one that {STORED} describes", here)

import json
import shutil
from pathlib import Path

import pytest

from enderproof.analysis.store.run import open_run
from enderproof.capture.journal.seal import seal
from enderproof.capture.journal.writer import Journal
from enderproof.verify.case import Case, Options
from enderproof.verify.checks.seal import config_frozen, seal_intact
from enderproof.verify.policies.policy import Policy
from tests.verify.failing import fails


@pytest.fixture
def folder(tmp_path):
    with Journal(tmp_path / "run", {"seed": "1"}, {"agent.py": __file__}) as journal:
        journal.start()
        (journal.folder / "full-playthrough.mp4").write_bytes(b"frames")
    return journal.folder


def status(check, folder, must_win=True, **options):
    return check(Case(open_run(folder), Policy(must_win=must_win), Options(**options))).status


def edit(path, change):
    path.write_bytes(change(path.read_bytes()))


def test_an_honest_run_passes_with_what_its_user_saved_beside_it(folder):
    for name in ("report.html", "full-playthrough-banner.mp4", "source/.DS_Store", "verdict.json"):
        (folder / name).write_text("{}")
    moved = folder.rename(folder.with_name("renamed"))
    assert (status(seal_intact, moved), status(config_frozen, moved)) == ("pass", "pass")


@pytest.mark.parametrize("name", ["events.jsonl", "run-config.json"])
@pytest.mark.parametrize("end", [b"\r\n", b"\n\n"])
def test_saving_text_again_is_not_an_edit(folder, name, end):
    edit(folder / name, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", end))
    assert (status(seal_intact, folder), status(config_frozen, folder)) == ("pass", "pass")


@fails("seal-intact")
@pytest.mark.parametrize("name", ["events.jsonl", "source/agent.py", "full-playthrough.mp4"])
def test_an_edit_fails(folder, name):
    edit(folder / name, lambda data: data.replace(b"finished", b"won") + b"x")
    assert status(seal_intact, folder) == "fail"


@pytest.mark.parametrize(
    "name", ["victory.json", "server/world/level.dat", "source/more.py", "server-log.txt"]
)
def test_added_evidence_fails(folder, name):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("{}")
    assert status(seal_intact, folder) == "fail"


def test_a_file_struck_from_the_manifest_fails(folder):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    del manifest["files"]["events.jsonl"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert status(seal_intact, folder) == "fail"


def test_a_removed_file_is_unproven_unless_it_is_the_video_given(folder, tmp_path):
    video = (folder / "full-playthrough.mp4").rename(tmp_path / "kept.mp4")
    assert status(seal_intact, folder) == "unproven"
    assert status(seal_intact, folder, video=video) == "pass"
    video.write_bytes(b"other frames")
    assert status(seal_intact, folder, video=video) == "unproven"


@pytest.mark.parametrize("text", ["", "[]", '{"files": {"../outside": "0"}}', '{"files": {"a": 1}}'])
def test_a_damaged_manifest_is_unproven(folder, text):
    (folder / "manifest.json").write_text(text)
    assert status(seal_intact, folder) == "unproven"


def test_stripping_the_format_does_not_lift_the_seal(folder):
    (folder / "manifest.json").unlink()
    (folder / "run-config.json").write_text("{}")
    edit(folder / "events.jsonl", lambda data: data.replace(b"format", b"x").replace(b"config_sha256", b"y"))
    assert (status(seal_intact, folder), status(config_frozen, folder)) == ("unproven", "unproven")


@fails("config-frozen")
def test_a_changed_claim_fails_even_under_a_new_seal(folder):
    edit(folder / "run-config.json", lambda data: data.replace(b'"1"', b'"2"'))
    seal(folder)
    assert (status(seal_intact, folder), status(config_frozen, folder)) == ("pass", "fail")


def test_another_format_is_skipped_whatever_its_manifest(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "fixtures/runs/nether-final-08/events.jsonl", tmp_path)
    (tmp_path / "manifest.json").write_text("{}")
    assert (status(seal_intact, tmp_path), status(config_frozen, tmp_path)) == ("skipped", "skipped")


def test_a_policy_that_needs_no_win_lets_off_only_what_was_never_sealed(folder):
    def both(**policy):
        return status(seal_intact, folder, **policy), status(config_frozen, folder, **policy)

    (folder / "manifest.json").unlink()
    assert both(must_win=False) == ("unproven", "pass")
    edit(folder / "events.jsonl", lambda data: data.splitlines(keepends=True)[0])
    assert (both(must_win=False), both()) == (("skipped", "pass"), ("unproven", "pass"))
    (folder / "run-config.json").unlink()
    assert (both(must_win=False), both()) == (("skipped", "skipped"), ("unproven", "unproven"))


def test_links_in_an_honest_run_are_no_fault(folder):
    (folder / "source/inner.py").symlink_to("agent.py")
    (folder / "source/outer.py").symlink_to(__file__)
    seal(folder)
    assert status(seal_intact, folder) == "pass"

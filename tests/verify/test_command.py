import hashlib
import json
from xml.etree import ElementTree

import pytest

from enderproof.analysis.errors import UserError
from enderproof.analysis.evidence import Evidence
from enderproof.cli.views.github import annotation, tell_github
from enderproof.verify.junit import write_junit
from enderproof.verify.outcome import Status
from enderproof.verify.verdict import Result, Verdict
from fixtures.forgeries import FORGERIES

HOSTILE = "x\n::error::forged\x1b[2J <img src=x> | [a](http://b) 100% \uffff"


@pytest.fixture
def quick(policy):
    return policy('skip = ["video-content"]')


def test_a_verified_run_exits_0_and_nothing_is_written_into_it(cli, copy, quick):
    before = {path: path.stat().st_mtime_ns for path in copy.folder.parent.parent.rglob("*")}
    done = cli("verify", copy.folder, "--policy", quick)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("VERIFIED nether-final-08 (policy mine, provenance synthetic")
    assert len(done.stdout.splitlines()) < 20
    assert before == {path: path.stat().st_mtime_ns for path in copy.folder.parent.parent.rglob("*")}


def test_a_failure_comes_first_in_every_output(cli, copy, quick, tmp_path):
    line = FORGERIES["teleport"].forge(copy)
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    done = cli("verify", copy.save(), "--policy", quick, "--junit", "out/v.xml", env=github, cwd=tmp_path)
    assert done.returncode == 1
    head, first, where = done.stdout.splitlines()[:3]
    assert head.startswith("FAILED") and "no-teleport" in first and f"events.jsonl:{line} at 1:40" in where
    assert f"::error file=runs/nether-final-08/events.jsonl,line={line},title=" in done.stdout
    assert "| fail | no-teleport | Moved 41" in (tmp_path / "summary.md").read_text(encoding="utf-8")
    suite = ElementTree.parse(tmp_path / "out/v.xml").find("testsuite")
    assert (suite.get("failures"), suite.find("testcase").get("name")) == ("1", "no-teleport")
    assert int(suite.get("tests")) == len(suite.findall("testcase"))


def test_json_holds_one_object_a_run_with_hashes_and_video_times(cli, honest, copy, quick):
    FORGERIES["torn_line"].forge(copy)
    arguments = ("verify", honest, copy.save(), honest, "--policy", quick, "--json", "--jobs", "2")
    done = cli(*arguments, env={"GITHUB_ACTIONS": "true"})
    first, second, again = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first["verdict"], second["verdict"]) == (3, "verified", "unproven")
    assert first == again and "::error " in done.stderr
    assert (
        first["inputs"]["events.jsonl"] == hashlib.sha256((honest / "events.jsonl").read_bytes()).hexdigest()
    )
    assert {"full-playthrough.mp4", "../../server/nether-final-08/level.dat", "policy:mine.toml"} < set(
        first["inputs"]
    )
    place = second["checks"][0]["evidence"][0]
    assert place["video_s"] == pytest.approx(place["t"], abs=0.01)


def test_a_missing_run_spoils_only_its_own_verdict(cli, small, policy, tmp_path):
    done = cli(
        "verify", tmp_path / "absent", small.parent, "--policy", policy('checks = ["integrity"]'), "--json"
    )
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["unproven", "verified"]
    assert done.returncode == 2 and "absent" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent"], "absent"),
        ([".", "--policy", "speedrnu"], "speedrun"),
        ([".", "--video", "a/b.mp4"], "--video"),
    ],
)
def test_bad_input_exits_2_with_the_remedy(arguments, words, cli, tmp_path):
    done = cli("verify", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr and "Traceback" not in done.stderr


def test_verify_imports_no_frame_library(cli, small, quick):
    done = cli("verify", small, "--policy", quick, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "duckdb" in imported and not imported & {"polars", "pandera", "matplotlib", "cv2"}


def test_journal_text_stays_text(tmp_path, monkeypatch):
    result = Result("a", "b", Status.FAIL, HOSTILE, (Evidence("a,b:c\n.jsonl", 3, 1.0),))
    verdict = Verdict(HOSTILE, "p", "recorded", (result,))
    command = annotation(verdict, result)
    assert "\n" not in command and "\x1b" not in command and "100%25" in command
    assert command.startswith("::error file=a%2Cb%3Ac .jsonl,line=3,title=x %3A %3Aerror")
    assert "<img" not in verdict._repr_html_() and "\x1b" not in repr(verdict)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    tell_github([verdict], stderr=False)
    row = next(line for line in (tmp_path / "summary.md").read_text("utf-8").split("\n") if "| fail" in line)
    assert row.count("|") == 5 and "<" not in row and "](" not in row
    write_junit([verdict], tmp_path / "v.xml")
    assert "<img src=x>" in ElementTree.parse(tmp_path / "v.xml").find(".//failure").get("message")


def test_junit_replaces_an_earlier_report_but_no_evidence(tmp_path):
    verdict = Verdict("r", "team", None, (Result("a", "b", Status.SKIPPED, "c"),), folder=str(tmp_path))
    (tmp_path / "events.jsonl").write_text("{}\n")
    with pytest.raises(UserError, match="is a file of the run"):
        write_junit([verdict], tmp_path / "events.jsonl")
    assert (tmp_path / "events.jsonl").read_text() == "{}\n"
    for _ in range(2):
        write_junit([verdict], tmp_path / "v.xml")
    root = ElementTree.parse(tmp_path / "v.xml").getroot()
    assert (root.get("skipped"), root.find("testsuite").get("skipped")) == (None, "1")

"""Damage never helps, and never accuses."""

import re
import shutil
from datetime import datetime, timedelta

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from enderproof.verify.verification import verify
from fixtures.astra.generate import generate
from fixtures.tampering import STATES, Copy

few = settings(max_examples=8, phases=[Phase.generate])
damages = st.tuples(st.floats(0, 1), st.sampled_from(["cut", "nul", "fuse", "bytes"]), st.integers(1, 400))


def damaged(data, where, how, size):
    at = min(int(where * len(data)), len(data) - 2)
    return {
        "cut": data[:at],
        "nul": data[:at] + b"\0" * size + data[at + size :],
        "fuse": data[:at] + b"}{" + data[at + size :],
        "bytes": data[:at] + b'\xff"\n' + data[at:],
    }[how]


def judged(run, data, policy):
    run.journal.write_bytes(data)
    verdict = verify(run.folder, policy, hashes=False)
    assert not [result for result in verdict.checks if "broke" in result.details], verdict
    return verdict


@pytest.fixture(scope="module")
def clean(small, tmp_path_factory):
    run = Copy(small, tmp_path_factory.mktemp("clean"))
    return run, run.journal.read_bytes()


@pytest.fixture(scope="module")
def cheat(small, tmp_path_factory):
    run = Copy(small, tmp_path_factory.mktemp("cheat"))
    run.give(run.of(*STATES, start=100, stop=130), ender_eye=12)
    run.save()
    return run, run.journal.read_bytes()


@few
@given(damages)
def test_damage_never_verifies_a_failed_run(cheat, no_picture, damage):
    run, data = cheat
    assert not judged(run, damaged(data, *damage), no_picture)


@few
@given(damages)
def test_damage_never_fails_an_honest_journal(clean, journal_policy, damage):
    run, data = clean
    verdict = judged(run, damaged(data, *damage), journal_policy)
    assert verdict.verdict != "failed", verdict


@pytest.mark.parametrize(
    "kind", ["start", "decision", "result", "nether_exited", "dragon_killed", "game_won"]
)
def test_a_torn_record_leaves_the_run_unproven(kind, copy, journal_policy):
    line = copy.of(kind)[0]
    copy.lines[line - 1] = copy.lines[line - 1][:70]
    verdict = verify(copy.save(), journal_policy, hashes=False)
    assert verdict.verdict == "unproven", verdict
    assert verdict["journal-intact"].evidence[0].line == line


def test_a_torn_decision_after_the_win_is_not_overlooked(copy, journal_policy):
    copy.lines.append(copy.lines[copy.of("decision")[-1] - 1][:200])
    assert verify(copy.save(), journal_policy)["journal-intact"].status == "unproven"


@pytest.mark.parametrize("content", [b"", b"\0" * 500, b"not json\n"])
def test_a_ruined_journal_still_gets_a_verdict(content, clean, no_picture):
    assert judged(clean[0], content, no_picture).verdict == "unproven"


@pytest.mark.parametrize("witness", ["journal", "world", "video"])
@pytest.mark.parametrize("forged", [False, True])
def test_removing_a_required_witness_never_verifies(witness, forged, small, tmp_path, no_picture):
    run = Copy(small, tmp_path)
    if forged:
        run.move(run.of(*STATES, start=100, stop=130), dx=900)
    run.save()
    if witness == "world":
        shutil.rmtree(run.server)
    media = [path for path in run.folder.iterdir() if path.suffix in (".mp4", ".webm")]
    for path in {"journal": [run.journal], "video": media, "world": []}[witness]:
        path.unlink()
    expected = "failed" if forged and witness != "journal" else "unproven"
    assert verify(run.folder, no_picture, hashes=False).verdict == expected


@settings(few, max_examples=3)
@given(st.integers(-(10**11), 10**11))
def test_shifting_every_clock_changes_nothing(cheat, tmp_path_factory, journal_policy, ms):
    run, data = cheat
    before = judged(run, data, journal_policy)
    moved = Copy(run.folder, tmp_path_factory.mktemp("moved"))

    def shift(match):
        return (datetime.fromisoformat(match[0]) + timedelta(milliseconds=ms)).isoformat(
            timespec="microseconds"
        )

    for path in moved.folder.glob("*.json*"):
        path.write_text(re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+(?=Z)", shift, path.read_text("utf-8")), "utf-8")
    assert before.verdict == "failed"
    assert verify(moved.folder, journal_policy, hashes=False).checks == before.checks


def test_the_same_run_on_another_day_in_another_zone_gets_the_same_statuses(tmp_path, no_picture):
    def statuses(name, start, zone):
        options = {
            "variant": "L",
            "video": "blank",
            "start": datetime.fromisoformat(start),
            "utc_offset_hours": zone,
        }
        verdict = verify(generate(tmp_path / name, name="r", seed=9, **options), no_picture, hashes=False)
        return [(result.id, result.status) for result in verdict.checks]

    assert statuses("a", "2026-09-20T10:00:00Z", 2) == statuses("b", "2027-01-01T07:55:00Z", -8)


@pytest.mark.parametrize("share", [0.2, 0.6, 0.9])
def test_a_cut_journal_is_unproven_beside_every_witness(share, copy, no_picture):
    data = copy.journal.read_bytes()
    verdict = judged(copy, data[: int(share * len(data))], no_picture)
    assert verdict.verdict == "unproven", verdict

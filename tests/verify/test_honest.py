"""Honest play that looks like cheating must verify."""

import gzip
import math

import pytest

from enderproof.verify.verification import verify
from fixtures.astra.generate import generate
from fixtures.tampering import STATES, Copy

MISHAPS = ["respawn", "long_fall", "knockback", "pearl", "pickups", "failures", "discarded_plan"]


def test_the_fixture_verifies(honest):
    verdict = verify(honest)
    assert verdict, verdict
    assert (verdict.provenance, verdict.policy, verdict.exit_code) == ("synthetic", "speedrun", 0)


def test_the_stand_in_verifies(shared):
    verdict = verify(shared / "standin/runs/nether-final-08")
    assert verdict, verdict
    assert verdict["steps-complete"].examined == 131


@pytest.mark.parametrize(
    ("variant", "oddities"),
    [
        ("N", MISHAPS),
        ("N-old", MISHAPS),
        ("L", MISHAPS),
        ("E", MISHAPS),
        ("Q", ["slow_encoder"]),
        ("P", ["perched_kill"]),
        ("X", ["perched_kill_claimed", "no_kill_advancement"]),
        ("N", ["stale_level"]),
    ],
)
def test_every_variant_verifies(variant, oddities, tmp_path, no_picture):
    run = generate(tmp_path, name="r", seed=77, variant=variant, oddities=oddities, video="blank")
    verdict = verify(run, no_picture, hashes=False)
    assert verdict, verdict


@pytest.mark.parametrize("outcome", ["lost", "unfinished"])
def test_a_run_without_a_win_fails_and_is_accused_of_nothing_else(outcome, tmp_path, journal_policy):
    verdict = verify(
        generate(tmp_path, name="r", seed=3, minutes=2, outcome=outcome, video=None), journal_policy
    )
    assert verdict.verdict == "failed"
    assert {result.id for result in verdict.problems} <= {"dragon-health", "kill-then-exit", "nether-route"}


def excursion(run, start, seconds, offset):
    """Displaces the player by `offset(time since start)`, and then walks it back at 4 blocks a second."""
    last = offset(seconds)
    home = math.hypot(*last) / 4
    for line in run.of(*STATES, start=start, stop=start + seconds + home + 1):
        since = run.t(line) - start - run[line].get("latencyMs", 0) / 1000
        back = max(1 - (since - seconds) / home, 0) if home else 0
        run.move([line], *(offset(max(since, 0)) if since < seconds else [axis * back for axis in last]))


def walking(run):
    return run.t(run.step("nether_travel", 1)[0]) + 1


def ice_boat(run):
    excursion(run, 20, 8, lambda s: (140 * math.sin(s * math.pi / 8), 0, 0))


def ice_boat_seen_once_a_second(run):
    ice_boat(run)
    run.delete(*run.of("position_sample"))


def fall(run):
    excursion(run, 20, 3, lambda s: (0, -13 * s * s, 0))


def blast_knockback(run):
    excursion(run, 20, 1.5, lambda s: (25 * (1 - 0.15**s), 0, 0))


def server_correction(run):
    excursion(run, run.t(run.step("entry_place")[1]), 4, lambda s: (5.5 * s if s < 3.5 else 0, 0, 0))


def frozen_then_caught_up(run):
    excursion(run, 20, 12, lambda s: (6 * s, 0, 0))
    held = run[run.of("position_sample", stop=24)[-1]]["position"]
    run.restate(run.of(*STATES, start=24, stop=28), lambda state: state.update(position=held))


def journal_lags(run):
    start = walking(run)
    run.delete(
        *run.of("position_sample", "display_state", "native_camera_turn", start=start, stop=start + 2.8)
    )


def dimension_before_position(run):
    arrived = run.t(run.of("nether_exited")[0])
    stale = run[[n for n in run.of("position_sample", stop=arrived) if "nether" in run[n]["dimension"]][-1]]
    lines = run.of(*STATES, start=arrived - 0.5, stop=arrived + 1.5)
    run.restate(lines, lambda state: state.update(position=stale["position"]))
    run.set(run.of("nether_exited")[0], position=stale["position"])


def home_after_the_credits(run):
    lines = run.of(*STATES, start=run.t(run.of("game_won")[0]) + 0.5)
    home = {"position": {"x": -182, "y": 70, "z": 234}, "dimension": "overworld"}
    run.restate(lines, lambda state: state.update(home))


def perched_kill_with_no_record_at_all(run):
    home_after_the_credits(run)
    run.restate(
        run.of("display_state", "decision"), lambda state: (state.get("battle") or {}).update(phase=6)
    )
    run.delete(*run.of("dragon_killed", "game_won"))
    (run.folder / "victory.json").unlink()


def respawn_shortly_before_a_portal(run):
    died = run.t(run.of("nether_entered")[0]) - 20
    run.insert(died, "death", state=run[run.of("display_state", stop=died)[-1]])
    excursion(run, died + 0.5, 0.1, lambda s: (40, 0, 0))


def incidental_pickups(run):
    run.give(run.of(*STATES, start=30), wheat_seeds=3, oak_sapling=1, rotten_flesh=2, poppy=1)
    run.give(run.of(*STATES, start=walking(run)), netherrack=23, gold_nugget=5, quartz=2)


def item_on_the_cursor(run):
    start = run.t(run.step("craft")[0])
    run.give(run.of(*STATES, start=start + 0.1, stop=start + 9), obsidian=-10)


def ingredients_before_product(run):
    """Each is held, then lost, and the product comes later."""
    looted = run.t(run.step("chest", -1)[1])
    run.give(run.of(*STATES, start=looted, stop=60 + looted), bucket=1, gold_ingot=6, iron_ore=4)
    run.give(run.of(*STATES, start=looted + 60, stop=looted + 70), water_bucket=1)
    run.give(run.of(*STATES, start=looted + 70), bucket=1, iron_ingot=4)
    run.give(run.of(*STATES, start=walking(run) + 60), ender_pearl=7, obsidian=1, string=20)


def late_recording_stamps(run):
    run.lines.insert(60, run.lines.pop(0))
    run.set(run.of("recording_finished")[0], time=run.stamp(run.t(len(run.lines)) - 3))


def telemetry_twice_in_a_millisecond(run):
    line = run.of("native_camera_turn")[900]
    run.lines.insert(line, run.lines[line - 1])


def window_appended_twice(run):
    first, last = run.of("decision")[40], run.of("result")[43]
    run.lines[last:last] = run.lines[first - 1 : last]


def torn_after_the_win(run):
    run.lines.append(run.lines[run.of("display_state")[-1] - 1][:120])


def older_run(run):
    for line in run.of("camera_turn"):
        with run.editing(line) as turn:
            del turn["dtMs"]
    run.delete(*run.of("position_sample", "planner_request", "planner_ready"))


def stale_report_that_failed_on_the_checkout(run):
    run.rewrite("verification.json", run="nether-final-08", passed=False, checks={"sourceUnchanged": False})


ODDITIES = [
    ice_boat, ice_boat_seen_once_a_second, fall, blast_knockback, server_correction, frozen_then_caught_up,
    journal_lags, dimension_before_position, home_after_the_credits, perched_kill_with_no_record_at_all,
    respawn_shortly_before_a_portal, window_appended_twice,
    incidental_pickups, item_on_the_cursor, ingredients_before_product, late_recording_stamps,
    telemetry_twice_in_a_millisecond, torn_after_the_win, older_run, stale_report_that_failed_on_the_checkout,
]  # fmt: skip


@pytest.mark.parametrize("oddity", ODDITIES)
def test_an_honest_oddity_verifies(oddity, copy, journal_policy):
    oddity(copy)
    verdict = verify(copy.save(), journal_policy, hashes=False)
    assert verdict, verdict


def test_a_run_as_people_keep_it_verifies(small, tmp_path, no_picture):
    run = Copy(small, tmp_path / "mes vidéos [1] 'a'")
    text = "\ufeff" + "\r\n\r\n".join(run.lines) + "\r\n"
    run.journal.unlink()
    (run.folder / "events.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    renamed = run.folder.rename(run.folder.with_name("best run"))
    verdict = verify(renamed, no_picture, world=run.world)
    assert verdict, verdict

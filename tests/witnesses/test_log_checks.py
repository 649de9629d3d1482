import gzip
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from enderproof.verify.policies.loading import load_policy
from enderproof.verify.verification import verify
from fixtures.astra.serverlog import PLAYER
from fixtures.tampering import Copy
from tests.verify.failing import fails

GIVE = f"[{PLAYER}: Gave 64 [Obsidian] to {PLAYER}]"


@fails("no-commands")
@pytest.mark.parametrize(
    ("t", "text"),
    [
        (100, GIVE),
        (-4, GIVE),
        (100, f"Teleported {PLAYER} to 0.5, 70.0, 0.5"),
        (100, f"[Rcon: Set {PLAYER}'s game mode to Spectator Mode]"),
        (100, f"Set {PLAYER}'s game mode to Survival Mode"),
        (100, f"Made {PLAYER} a server operator"),
        (100, f"{PLAYER} issued server command: /effect give @s speed"),
        (100, "Set the time to 1000"),
    ],
)
def test_a_command_fails_at_its_line(scene, t, text):
    line = scene.say(t, text)
    (place,) = scene.judge("no-commands").evidence
    assert (place.file, place.line) == ("../../server/logs/latest.log", line)
    assert place.t == pytest.approx(t, abs=1)


def test_honest_lines_convict_nobody(scene):
    for t, text in [
        (-30, "The difficulty has been set to Peaceful"),
        (5, "Camera joined the game"),
        (6, "Set Camera's game mode to Spectator Mode"),
        (7, f"Teleported Camera to {PLAYER}"),
        (50, f"<Camera> {GIVE}"),
        (51, f"<Camera> {PLAYER} was slain by Zombie"),
        (52, "Villager bfj['Villager'/1] died, message: 'Villager was slain by Zombie'"),
        (60, "Camera fell out of the world"),
        (70, "Saved the game"),
        (scene.at["enter_nether"] + 60, "Camera has made the advancement [We Need to Go Deeper]"),
        (scene.at["credits"] + 3, GIVE),
    ]:
        scene.say(t, text)
    assert scene.troubles() == {}


def test_commands_long_before_the_run_count_if_they_last(scene):
    scene.unsay("Starting minecraft")
    scene.say(-900, GIVE)
    assert scene.troubles() == {"no-commands": "warning"}
    scene.say(-800, "Successfully filled 400 blocks")
    assert scene.judge("no-commands").status == "fail"


def test_commands_count_from_the_players_joining(scene):
    scene.unsay("Starting minecraft", "joined the game")
    scene.say(-600, f"{PLAYER} joined the game")
    scene.say(-500, GIVE)
    assert scene.judge("no-commands").status == "fail"


@fails("no-commands")
@pytest.mark.parametrize("hours", [-14, -11.5, -2, 3.75, 11.75, 12])
def test_the_zone_is_found(scene, hours):
    scene.say(100, GIVE)
    scene.shift_log(int(hours * 3600))
    assert scene.judge("no-commands").evidence[0].t == pytest.approx(100, abs=1)


def archive(scene, day):
    scene.log.with_name(f"{day:%Y-%m-%d}-1.log.gz").write_bytes(gzip.compress(scene.log.read_bytes()))
    scene.log.unlink()


def another_day(scene):
    archive(scene, scene.local(0) + timedelta(days=1))


def another_world(scene):
    scene.log.write_text(scene.log.read_text().replace("trial-08", "trial-09"))


def another_time(scene):
    scene.shift_log(3 * 3600 + 427)


def a_later_visit(scene):
    scene.unsay("advancement", "left the game")
    scene.say(150, f"{PLAYER} left the game")
    scene.shift_log(5 * 3600)


@pytest.mark.parametrize("move", [another_day, another_world, another_time, a_later_visit])
def test_another_log_neither_convicts_nor_acquits(scene, move):
    scene.say(100, GIVE)
    move(scene)
    assert scene.troubles() == {}
    assert scene.judge("no-commands").status == "skipped"
    assert scene.judge("no-commands", require=["logs"]).status == "unproven"


def test_the_runs_own_session_is_found_among_others(scene):
    honest = scene.log.read_text()
    scene.say(100, GIVE)
    scene.shift_log(4000)
    later = scene.log.read_text()
    scene.log.write_text(honest)
    archive(scene, scene.local(0))
    scene.log.write_text(later)
    outcome = scene.judge("no-commands")
    assert outcome.status == "pass"
    assert outcome.evidence[0].file.endswith("-1.log.gz")


@fails("no-commands")
def test_a_cut_log_convicts_but_cannot_acquit(scene):
    scene.log.write_text(scene.log.read_text().partition("Deeper]")[0] + "Deeper]\n")
    assert "ends at" in scene.judge("no-commands").message
    assert scene.judge("no-commands", logs=scene.log).status == "unproven"
    scene.say(100, GIVE)
    assert scene.judge("no-commands").status == "fail"


@fails("no-commands")
def test_a_damaged_file_does_not_hide_the_others(scene):
    scene.log.with_name(f"{scene.local(0):%Y-%m-%d}-1.log.gz").write_bytes(b"junk")
    scene.say(100, GIVE)
    assert scene.judge("no-commands").status == "fail"


@fails("no-commands")
def test_a_run_across_midnight(make_scene):
    scene = make_scene(start=datetime(2026, 9, 20, 21, 58, tzinfo=UTC))
    assert len(scene.judge("no-commands").evidence) == 2
    line = scene.say(300, GIVE)
    assert scene.judge("no-commands").evidence[0].line == line
    scene.unsay(GIVE)
    next(scene.log.parent.glob("*.gz")).unlink()
    assert "begins only at" in scene.judge("no-commands").message


@fails("no-commands", "no-operators")
def test_the_copies_in_the_run_folder_are_witnesses(make_scene):
    scene = make_scene(variant="E")
    scene.say(100, GIVE)
    shutil.move(scene.log, scene.run.folder / "server-log.txt")
    (scene.run.folder / "server-ops.json").write_text('[{"name": "Admin"}]')
    cited = [scene.judge(id).evidence[0].file for id in ("no-commands", "no-operators")]
    assert cited == ["server-log.txt", "server-ops.json"]


@fails("log-deaths")
def test_a_death_that_the_journal_lacks_fails(scene):
    line = scene.say(100, f"{PLAYER} fell from a high place")
    assert scene.judge("log-deaths").evidence[0].line == line


@fails("log-splits")
def test_a_split_at_another_time_fails(scene):
    scene.unsay("Deeper")
    scene.say(scene.at["enter_nether"] + 70, f"{PLAYER} has made the advancement [We Need to Go Deeper]")
    assert scene.troubles() == {"log-splits": "fail"}


@fails("no-assistance")
def test_a_kill_by_command_is_graded_so(scene):
    line = scene.say(scene.at["kill_dragon"] - 1, "Killed Ender Dragon")
    outcome = scene.judge("no-assistance")
    assert "kill_dragon: produced by a command" in outcome.message
    assert outcome.evidence[0].line == line


def test_the_stand_in_with_a_log_of_its_own(shared, tmp_path):
    """Its journal has no stamps beside it, and this log no advancements."""
    run = shared / "standin/runs/nether-final-08"
    lines = {
        "05:29:55": "Bot joined the game",
        "05:33:00": "Gave 1 [Stone] to Bot",
        "05:39:00": "Bot left the game",
    }
    log = tmp_path / "latest.log"
    write_log(log, lines)
    assert verify(run)["world-kill"].status == "pass"
    assert verify(run, logs=log)["no-commands"].evidence[0].line == 2


def write_log(path, lines):
    path.write_text("".join(f"[{time}] [Server thread/INFO]: {text}\n" for time, text in lines.items()))


@pytest.mark.parametrize(("left", "status"), [("12:10:50", "fail"), ("12:40:00", "skipped")])
def test_a_snug_stay_places_a_log_with_no_other_clue(shared, tmp_path, left, status):
    copy = Copy(shared / "standin/runs/nether-final-08", tmp_path).save()
    (copy.parents[1] / "server/logs").mkdir()
    lines = {"11:59:05": "Bot joined the game", "12:03:00": GIVE, left: "Stopping server"}
    write_log(copy.parents[1] / "server/logs/latest.log", lines)
    assert verify(copy, only("no-commands"))["no-commands"].status == status


def test_a_command_in_the_runs_own_log_counts_even_if_the_log_cannot_be_placed(shared, tmp_path):
    copy = Copy(shared / "standin/runs/nether-final-08", tmp_path).save()
    write_log(copy / "server-log.txt", {"03:14:15": GIVE})
    result = verify(copy, only("own-log-placed"))["own-log-placed"]
    assert (result.status, str(result.evidence[0])) == ("unproven", "server-log.txt:1")


def only(check):
    return replace(load_policy("speedrun"), checks=(check,))


def test_a_command_in_the_first_session_of_a_restarted_run_is_found(tmp_path):
    run = shutil.copytree("fixtures/runs/arena-ladder", tmp_path / "arena-ladder")
    assert verify(run, only("no-commands"))["no-commands"].status == "pass"
    (rolled,) = run.glob("server/logs/*.gz")
    lines = gzip.decompress(rolled.read_bytes()).decode().splitlines()
    lines.append(f"{lines[-1][:10]} [Server thread/INFO]: {GIVE}")
    rolled.write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))
    result = verify(run, only("no-commands"))["no-commands"]
    assert (result.status, result.evidence[0].line) == ("fail", len(lines))

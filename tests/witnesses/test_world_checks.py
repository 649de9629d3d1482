import json
import shutil

import pytest
from nbtlib import Byte, Int, List, Long, String

from enderproof.verify.case import Case
from enderproof.verify.witnesses.testimony import changed_afterwards
from fixtures.astra.serverlog import PLAYER
from tests.verify.failing import fails

ALL_CLOSED = {"DragonFight__Gateways": List[Int](range(20))}
UNVISITED = {**ALL_CLOSED, "DragonFight__Dragon": None, "DragonFight__ExitPortalLocation": None}
ALIVE = {**ALL_CLOSED, "DragonFight__DragonKilled": Byte(0), "DragonFight__PreviouslyKilled": Byte(0)}


def test_an_honest_run_passes_every_check(scene):
    assert scene.troubles() == {}
    ids = """world-kill world-identity world-seed world-version world-difficulty survival-mode world-splits
    world-deaths fresh-world commands-disabled no-operators game-rules no-data-packs unmodded-server
    server-settings no-commands no-assistance log-deaths log-splits"""
    assert {scene.judge(id).status for id in ids.split()} == {"pass"}


def test_level_dat_alone_is_enough(scene):
    scene.level_only()
    assert scene.troubles() == {}
    assert scene.judge("world-kill").status == "pass"


@pytest.mark.parametrize(
    "options",
    [
        {"oddities": ["perched_kill", "no_kill_advancement"]},
        {"oddities": ["stale_level", "no_kill_advancement"]},
        {"oddities": ["respawn"], "variant": "L", "utc_offset_hours": -9.5},
        {"variant": "E", "utc_offset_hours": 13.75},
    ],
    ids=str,
)
def test_other_honest_runs(make_scene, options):
    scene = make_scene(**options)
    assert scene.troubles() == {}
    assert {scene.judge(id).status for id in ("world-kill", "no-commands")} == {"pass"}


def test_a_missing_or_damaged_world_is_unproven(scene):
    (scene.world / "level.dat").write_bytes(b"")
    assert scene.judge("world-kill").status == "unproven"
    shutil.rmtree(scene.world)
    assert "--world" in scene.judge("world-kill").message


@fails("world-kill")
@pytest.mark.parametrize("fight", [UNVISITED, ALIVE, ALL_CLOSED], ids=["unvisited", "alive", "flags only"])
def test_a_current_save_without_a_kill_fails(scene, fight):
    scene.level(**fight)
    assert scene.troubles() == {"world-kill": "fail"}


@pytest.mark.parametrize(("fight", "t"), [(UNVISITED, -50), (UNVISITED, 240), (ALIVE, 400), ({}, 400)])
def test_a_save_older_than_the_kill_is_unproven(scene, fight, t):
    scene.level_only()
    scene.level(**fight)
    scene.saved(t)
    assert scene.troubles() == {"world-kill": "unproven"}


def test_a_save_during_the_dragons_dying_is_confirmed_by_the_log(scene):
    scene.no_players()
    scene.level(**ALIVE)
    scene.saved(scene.at["kill_dragon"] + 3)
    assert "the log shows it" in scene.judge("world-kill").message


@fails("world-kill")
@pytest.mark.parametrize("fight", [{}, UNVISITED], ids=["killed", "unvisited"])
def test_a_save_from_long_before_the_run_fails(scene, fight):
    scene.level_only()
    scene.level(**fight)
    scene.saved(-86_400)
    assert scene.troubles()["world-kill"] == "fail"


@fails("world-kill")
def test_a_later_runs_kill_is_not_this_runs(scene):
    scene.stamp("end/kill_dragon", 9000)
    assert "outside this run" in scene.judge("world-kill").message


@fails("world-kill")
def test_the_log_tells_of_an_earlier_kill(scene):
    line = scene.say(380, "Found that the dragon has been killed in this world already.")
    assert scene.judge("world-kill").evidence[0].line == line


@fails(
    "world-seed", "world-version", "world-difficulty", "survival-mode", "world-identity", "commands-disabled",
    "game-rules", "no-data-packs", "unmodded-server",
)  # fmt: skip
@pytest.mark.parametrize(
    ("id", "tags"),
    [
        ("world-seed", {"WorldGenSettings__seed": Long(8398967436125155524)}),
        ("world-version", {"Version__Name": String("1.16.1")}),
        ("world-difficulty", {"Difficulty": Byte(2)}),
        ("survival-mode", {"GameType": Int(1)}),
        ("world-identity", {"LevelName": String("trial-07")}),
        ("commands-disabled", {"allowCommands": Byte(1)}),
        ("game-rules", {"GameRules__keepInventory": String("true")}),
        ("game-rules", {"GameRules__fallDamage": String("false")}),
        ("no-data-packs", {"DataPacks__Enabled": List[String](["vanilla", "file/loot.zip"])}),
        ("unmodded-server", {"ServerBrands": List[String](["vanilla", "Paper"])}),
    ],
)
def test_each_altered_setting_fails_its_own_check(scene, id, tags):
    scene.level(**tags)
    assert scene.troubles() == {id: "fail"}


def test_a_policy_may_allow_a_rule_a_pack_or_a_server(scene):
    scene.level(
        GameRules__keepInventory=String("true"),
        DataPacks__Enabled=List[String](["file/bukkit", "file/timer.zip"]),
        ServerBrands=List[String](["Paper"]),
    )
    allowed = {"game-rules": "keep_inventory", "no-data-packs": "timer.zip", "unmodded-server": "paper"}
    assert {scene.judge(id, limits={"allow": [name]}).status for id, name in allowed.items()} == {"pass"}


def test_only_a_practice_run_may_use_the_arena(scene, monkeypatch):
    scene.level(GameRules__doMobSpawning=String("false"), ServerBrands=List[String](["enderproof-arena"]))
    assert scene.troubles() == {"game-rules": "fail", "unmodded-server": "fail"}
    monkeypatch.setattr(scene.run, "claims", scene.run.claims._replace(provenance="practice"))
    assert scene.troubles() == {}


def test_a_world_of_another_name_needs_a_tie_or_the_flag(scene):
    scene.level(LevelName=String("template"))
    assert scene.judge("world-identity").status == "pass"
    scene.no_players()
    assert scene.judge("world-identity").status == "unproven"
    assert scene.judge("world-identity", world=scene.world).status == "pass"


def test_changes_after_the_run_convict_nobody(scene):
    scene.level(Difficulty=Byte(3), GameRules__keepInventory=String("true"))
    scene.edit(scene.file("playerdata"), playerGameType=Int(1))
    (scene.server / "ops.json").write_text(json.dumps([{"name": PLAYER}]))
    for text in (
        f"Made {PLAYER} a server operator",
        f"[{PLAYER}: Set own game mode to Creative Mode]",
        "The difficulty has been set to Hard",
        "Gamerule keepInventory is now set to: true",
    ):
        scene.say(scene.at["credits"] + 3, text)
    assert scene.troubles() == {}


@fails("survival-mode")
@pytest.mark.parametrize("tag", ["playerGameType", "previousPlayerGameType"])
def test_a_player_who_was_in_creative_fails(scene, tag):
    scene.edit(scene.file("playerdata"), **{tag: Int(1)})
    assert scene.troubles() == {"survival-mode": "fail"}


def test_a_spectator_beside_the_player_is_fine(scene):
    other = scene.file("playerdata").with_stem("00000000-0000-4000-8000-000000000001")
    scene.edit(shutil.copy(scene.file("playerdata"), other), playerGameType=Int(3))
    assert scene.troubles() == {}


def test_a_damaged_player_file_clears_nobody(scene):
    scene.file("playerdata").write_bytes(b"")
    scene.file("stats").write_text("[]")
    assert scene.troubles() == {"survival-mode": "unproven", "world-deaths": "unproven"}


@fails("world-splits")
@pytest.mark.parametrize("seconds", [-70, 30])
def test_a_stamp_far_from_its_split_fails(scene, seconds):
    scene.stamp("story/enter_the_nether", scene.at["enter_nether"] + seconds)
    assert scene.troubles() == {"world-splits": "fail"}
    line = scene.judge("world-splits").evidence[0].line
    assert "nether_entered" in scene.run.record("events.jsonl", line)


def test_a_journal_may_note_a_split_one_action_late(scene):
    scene.stamp("end/kill_dragon", scene.at["kill_dragon"] - 25)
    assert scene.troubles() == {}


def count(scene, **counters):
    stats = json.loads(scene.file("stats").read_text())
    stats["stats"]["minecraft:custom"] |= {f"minecraft:{key}": value for key, value in counters.items()}
    scene.file("stats").write_text(json.dumps(stats))


@fails("world-deaths")
def test_a_death_only_in_the_statistics_fails(scene):
    count(scene, deaths=1)
    assert scene.troubles() == {"world-deaths": "fail"}


def test_deaths_in_later_play_convict_nobody(scene):
    count(scene, deaths=3, play_one_minute=20 * 5000)
    scene.saved(86_400)
    assert scene.troubles() == {}


@fails("fresh-world")
@pytest.mark.parametrize(
    "play",
    [
        lambda scene: scene.stamp("story/mine_diamond", -900),
        lambda scene: count(scene, play_one_minute=10**5),
    ],
)
def test_play_before_the_run_fails(scene, play):
    play(scene)
    assert scene.troubles() == {"fresh-world": "fail"}


@fails("no-operators")
def test_operators(scene):
    (scene.server / "ops.json").write_text(json.dumps([{"name": "Admin"}]))
    assert scene.judge("no-operators").status == "pass"
    (scene.server / "ops.json").write_text(json.dumps([{"name": "Admin"}, {"name": PLAYER.lower()}]))
    assert scene.judge("no-operators").message == "syntheticbot is an operator"
    scene.log.unlink()
    assert scene.judge("no-operators", limits={"allow": [PLAYER]}).message == "Admin is an operator"


def set_property(scene, old, new):
    path = scene.server / "server.properties"
    path.write_text(path.read_text().replace(old, new))


def test_the_settings_of_a_later_run_convict_nobody(scene):
    (scene.server / "ops.json").write_text(json.dumps([{"name": PLAYER}]))
    set_property(scene, "level-name=trial-08", "level-name=sandbox\ngamemode=creative")
    assert {scene.judge(id).status for id in ("no-operators", "server-settings")} == {"skipped"}


@fails("server-settings")
def test_a_creative_server_fails(scene):
    set_property(scene, "\ngamemode=survival", "\ngamemode = 1")
    assert scene.troubles() == {"server-settings": "fail"}


def test_a_log_that_hides_commands_cannot_acquit(scene):
    scene.level(GameRules__logAdminCommands=String("false"))
    assert scene.judge("no-commands").status == "unproven"
    scene.level(GameRules__logAdminCommands=String("true"))
    set_property(scene, "enable-rcon=false", "enable-rcon=true\nbroadcast-rcon-to-ops=false")
    assert scene.judge("no-commands").status == "unproven"


@pytest.mark.parametrize(
    ("text", "name", "excused"),
    [
        ("Made Astra_Bot a server operator", "Astra_Bot", True),
        ("Made Astra2 a server operator", "Astra", False),
        ("[Astra: Made Guest a server operator]", "Astra", False),
    ],
)
def test_a_change_after_the_run_excuses_only_the_player_changed(scene, text, name, excused):
    scene.say(scene.at["credits"] + 3, text)
    assert changed_afterwards(Case(scene.run), "op", name) is excused

import gzip
import json
import shutil
import struct
from contextlib import suppress
from random import Random

import pytest
from nbtlib import Byte, Int, List

from enderproof.analysis.errors import OutsideRun, OverLimit, UserError
from enderproof.analysis.files import BadFile
from enderproof.verify.witnesses.layout import NoWorld
from enderproof.verify.witnesses.nbt import read_nbt
from enderproof.verify.witnesses.survey import world
from fixtures.astra.save import write_save

KILL = "2026-02-12T22:00:40+02:00"
# fmt: off
REAL = {
    "vanilla-1.12.2-fresh":
        ("1.12.2", "-3251779305773917566", "peaceful", "spectator", True, "unvisited", None, [0]),
    "fabric-1.16.5-dragon-alive":
        ("1.16.5", "-2235521727232555652", "normal", "creative", True, "alive", None, [0]),
    "fabric-1.16.5-dragon-killed":
        ("1.16.5", "-2235521727232555652", "normal", "creative", True, "killed", "2021-02-16T07:29:06-08:00",
         [0] * 5),
    "fabric-1.16.5-server-no-end":
        ("1.16.5", "-329947955944353366", "easy", "survival", False, "unvisited", None, [0]),
    "paper-1.18.2-no-end":
        ("1.18.2", "5388046859155302759", "easy", "survival", False, "unvisited", None, [0, 0, 9]),
    "mineland-1.19-no-end":
        ("1.19", "-1672891291362612009", "peaceful", "survival", False, "unvisited", None, [0] * 3),
    "vanilla-1.21.11-dragon-killed":
        ("1.21.11", "-4670795763428670160", "easy", "survival", False, "killed", KILL, [97, 16, 23, 11, 0]),
    "vanilla-26.1-dragon-killed":
        ("26.1", "-4670795763428670160", "easy", "survival", False, "killed", KILL, [98, 16, 23, 11, 0]),
    "vanilla-26.1.2-fresh":
        ("26.1.2", "-3892920047395383686", "easy", "survival", False, "unvisited", None, []),
}
# fmt: on


@pytest.mark.parametrize("name", REAL)
def test_real_worlds_give_their_true_values(shared, name):
    found = world(shared / "corpus/worlds" / name).to_dict()
    keys = ("version", "seed", "difficulty", "game_mode", "allow_commands", "dragon", "killed_at")
    assert (*(found[key] for key in keys), [one["deaths"] for one in found["players"]]) == REAL[name]
    assert found["keep_inventory"] is (found["killed_at"] == KILL)
    assert not found["problems"]


def test_the_real_kill_is_shown_with_its_teleports(shared, cli):
    args = ("world", shared / "corpus/worlds/vanilla-1.21.11-dragon-killed")
    args += ("--logs", shared / "corpus/server-logs/vanilla-survival")
    found = json.loads(cli(*args, "--json").stdout)
    assert (found["killed_by"], found["kill_line"]) == (
        "PlayerA",
        {"file": "2026-02-12-1.log.gz", "line": 159},
    )
    (kill,) = (one for one in found["assistance"] if one["milestone"] == "kill_dragon")
    assert kill["grade"] == "assisted"
    assert [one["line"] for one in kill["evidence"][-4:]] == [152, 154, 156, 158]
    assert len(found["operators"]) == 4
    shown = cli(*args).stdout
    assert all(text in shown for text in ("killed", "22:00:40", "1.log.gz:158", "Teleported PlayerA"))


def test_paper_without_its_end_is_unknown(shared, tmp_path):
    shutil.copytree(shared / "corpus/worlds/paper-1.18.2-no-end/world", tmp_path / "world")
    assert world(tmp_path).dragon == "unknown"


@pytest.mark.parametrize(
    ("tags", "state"),
    [
        ({"DragonFight__DragonKilled": Byte(0)}, "killed"),
        ({"DragonFight__DragonKilled": Byte(0), "DragonFight__PreviouslyKilled": Byte(0)}, "alive"),
        ({"DragonFight__Gateways": List[Int](range(20))}, "unknown"),
        ({"DragonFight__Gateways": List[Int]()}, "killed"),
        ({"DragonFight__ExitPortalLocation": None}, "unknown"),
        ({"DragonFight": None}, "unknown"),
    ],
)
def test_a_kill_needs_a_portal_and_a_gateway(scene, tags, state):
    scene.level(**tags)
    assert world(scene.world).dragon == state


def test_a_world_is_found_from_its_server_or_its_file(scene):
    assert {world(path).save.folder for path in (scene.server, scene.world / "level.dat")} == {scene.world}


def test_no_world_or_several(tmp_path, cli):
    done = cli("world", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "No level.dat" in done.stderr
    write_save(tmp_path / "a")
    write_save(tmp_path / "b")
    with pytest.raises(NoWorld, match=r"several worlds \(a, b\)"):
        world(tmp_path)


def test_logs_of_another_world_are_left_out(scene):
    scene.log.write_text(scene.log.read_text().replace("trial-08", "other"))
    assert world(scene.server).to_dict()["commands"] is None
    with pytest.raises(UserError, match="of the world other"):
        world(scene.server, logs=scene.log)


def test_a_link_cannot_lead_out_of_the_world(scene, tmp_path):
    shutil.move(scene.world / "level.dat", tmp_path)
    (scene.world / "level.dat").symlink_to(tmp_path / "level.dat")
    with pytest.raises(OutsideRun):
        world(scene.world)


ROOT = b"\x0a\0\0"
MOST = struct.pack(">i", 2**31 - 1)


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (ROOT + b"\x0a\0\x01a", BadFile),
        (ROOT + b"\x09\0\x01a\x01" + MOST, BadFile),
        (ROOT + b"\x09\0\x01a\0" + MOST, BadFile),
        (ROOT + b"\x0c\0\x01a" + MOST, BadFile),
        (ROOT + b"\x0a\0\x01a" * 5000, OverLimit),
        (ROOT + b"\x09\0\x01a\x09" + MOST + b"\0\0\0\xff\xff" * 100, (OverLimit, BadFile)),
        (bytes(2**25 + 1), OverLimit),
    ],
    ids=["cut", "long list", "list of nothing", "long array", "deep", "lists of nothing", "bomb"],
)
def test_hostile_files_are_refused(tmp_path, content, error):
    (tmp_path / "a.dat").write_bytes(gzip.compress(content, 1))
    with pytest.raises(error):
        read_nbt(tmp_path / "a.dat")


def test_no_corruption_crashes_and_no_cut_is_read(scene):
    chance = Random(1)
    files = [scene.world / "level.dat", *map(scene.file, ("playerdata", "advancements", "stats"))]
    files += [scene.server / name for name in ("ops.json", "usercache.json", "server.properties")]
    for path in [*files, scene.log] * 15:
        whole, packed = path.read_bytes(), path.suffix == ".dat"
        content = bytearray(gzip.decompress(whole) if packed else whole)
        if packed:
            path.write_bytes(gzip.compress(content[: chance.randrange(len(content))]))
            with pytest.raises(BadFile):
                read_nbt(path)
        for _ in range(chance.randint(1, 3)):
            content[chance.randrange(len(content))] = chance.choice([*range(13), chance.randrange(256)])
        path.write_bytes(gzip.compress(content) if packed else content)
        with suppress(UserError):
            assert json.dumps(world(scene.world).to_dict(), allow_nan=False)
        path.write_bytes(whole)

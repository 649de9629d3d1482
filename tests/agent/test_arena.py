"""The arena's rules, and the actions that a won run does not use."""

import json
import subprocess
import threading
from contextlib import closing

import pytest

from enderproof.agent.game.world import Action, Point
from enderproof.agent.loop.session import Server, Session
from enderproof.agent.node import runtime
from enderproof.agent.practice.server import MAIN, Arena
from enderproof.capture.journal.writer import Journal
from enderproof.verify.witnesses.survey import world
from tests.journal.schema import events

FIGHT = """
const { Vec3 } = require('vec3')
const { Dragon, PHASE } = require(process.argv[1])
const dragon = new Dragon(new Vec3(0, 63, 0), 200, process.argv[2] === 'flying')
const trace = []
for (let tick = 0, armed = 0; tick < 5000 && dragon.health > 0; tick++) {
  dragon.tick(new Vec3(-3.5, 63, 0.5))
  const near = dragon.head().distanceTo(new Vec3(0.5, 67.5, 0.5)) < 3.4
  if (near && tick >= armed && dragon.hit(40)) armed = tick + 8
  trace.push([dragon.health, PHASE[dragon.phase]])
}
console.log(JSON.stringify(trace))
"""
CHEST = Point(6, 7, -5)


@pytest.mark.parametrize(("death", "last"), [("flying", [0, 9]), ("perched", [0, 6])])
def test_the_dragon_circles_lands_and_dies_in_either_of_vanillas_ways(death, last):
    command = [runtime.node(), "-e", FIGHT, MAIN.with_name("dragon.js"), death]
    trace = json.loads(subprocess.check_output(command, env=runtime.environment()))
    phases = {phase for _, phase in trace}
    assert trace[-1] == last
    assert phases >= {0, 1, 2, 3, 4}
    assert (9 in phases) == ([1, 9] in trace) == (death == "flying")


def do(bot, action, seconds=40, **args):
    return bot.act(Action(action, action, action, args, seconds))


@pytest.mark.realtime
def test_a_night_in_the_village_is_saved(tmp_path):
    with (
        Journal(tmp_path) as journal,
        Arena(tmp_path / "server", seed=-(2**63), time=14000) as practice,
        closing(Session(journal, Server(practice.host, practice.port, "1.16.5"))) as session,
    ):
        bot = session.join("Tester")
        assert do(bot, "loot", at=CHEST, items={"bread": 3, "flint": 1}).ok
        assert do(bot, "store", at=CHEST, items={"flint": 1}).ok
        assert "No recipe" in do(bot, "craft", item="flint_and_steel").text
        assert "No tool" in do(bot, "mine", at=Point(-5, 7, 4)).text
        assert not do(bot, "say", text="/give Tester diamond").ok

        assert do(bot, "travel", 0.3, to=Point(30, 7, 0)) == (False, "Timed out after 0.3 s")
        threading.Timer(0.3, bot.cancel).start()
        assert bot.act(Action("wait", "wait", "wait", {"seconds": 20})) == (False, "Cancelled")
        while bot.observe().food == 20:
            assert do(bot, "travel", to=Point(30, 7, -3)).ok
            assert do(bot, "travel", to=Point(8, 7, 0)).ok
        assert do(bot, "eat", item="bread").ok
        assert bot.observe().night
        assert do(bot, "sleep", at=Point(11, 7, -8)) == (True, "Slept until morning")
        seen = bot.observe()
        assert (seen.food, seen.inventory, seen.night) == (20, {"bread": 2}, False)
    assert events(tmp_path, "container")[-1]["items"]["bread"] == 1
    saved = world(tmp_path / "server").to_dict()
    assert (saved["seed"], saved["version"], saved["dragon"]) == (str(-(2**63)), "1.16.5", "unvisited")
    assert (
        "Tester has made the advancement [Sweet Dreams]" in (tmp_path / "server/logs/latest.log").read_text()
    )


@pytest.mark.realtime
def test_a_death_drops_everything_and_the_bot_respawns(tmp_path):
    """The arena resumes a saved player who stands in the Nether's lava channel."""
    where = tmp_path / "server"
    with Journal(tmp_path) as journal:
        for visit in ("first", "second"):
            with (
                Arena(where) as practice,
                closing(Session(journal, Server(practice.host, practice.port, "1.16.5"))) as session,
            ):
                bot = session.join("Tester")
                if visit == "second":
                    assert bot.died.wait(30)
                    assert bot.act(Action("wait", "wait", "wait", {"seconds": 5})).ok
                    assert not bot.observe().inventory
            state = json.loads((where / "world/data/arena.json").read_text())
            for record in state["players"].values():
                record |= {"dimension": "the_nether", "position": [24.5, 3, 8.5]}
                record["slots"][36] = {"name": "bread", "count": 2}
            (where / "world/data/arena.json").write_text(json.dumps(state))
    death, respawn = events(tmp_path, "death", "respawn")
    assert (death["inventory"], death["dimension"], respawn["dimension"]) == (
        {"bread": 2},
        "the_nether",
        "overworld",
    )
    assert "Tester tried to swim in lava" in (where / "logs/latest.log").read_text()
    assert len(list(where.glob("logs/*.log.gz"))) == 1

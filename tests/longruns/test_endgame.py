import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enderproof.analysis.forensics.endgame.search import Ray, crossing
from enderproof.analysis.forensics.sections import sections
from tests.longruns.handmade import at


@given(st.floats(0, math.tau), st.floats(1280, 2800), st.floats(60, 400))
def test_two_true_bearings_meet_at_the_stronghold(bearing, far, aside):
    goal = (far * math.cos(bearing), far * math.sin(bearing))
    origins = [(0, 0), (-aside * math.sin(bearing), aside * math.cos(bearing))]
    rays = [
        Ray(None, x, z, (goal[0] - x) / (d := math.dist(goal, (x, z))), (goal[1] - z) / d) for x, z in origins
    ]
    assert crossing(rays) == pytest.approx(goal, abs=0.01)


@pytest.mark.parametrize("towards", [at(10, 100), at(10, 105), at(0, 100), None, "east"])
def test_throws_that_never_meet_locate_nothing(pair, towards):
    pair.log(10, "ann", "eye_throw", position=at(0), towards=at(10))
    pair.log(90, "ann", "eye_throw", position=at(0, 100), towards=towards)
    search = sections(pair.open())["search"]
    assert (search["located_s"], search["error_m"], len(search["throws"])) == (None, None, 2)


def test_throws_and_health_in_printed_text(pair):
    pair.ran(20, "ann", output="eye from (0, 64, 0) towards (10, 70, 0)")
    pair.ran(90, "ann", output="ok\nEye thrown at (0, 64, 100), flew to (10, 70, 99)")
    pair.say(200, "bob", "Found the End portal at (1003, 30, 4)")
    pair.ran(300, "ann", output="dragon health: 200\ndragon health: 150.5")
    found = sections(pair.open())
    assert [found["search"][key] for key in ("source", "located_s", "error_m")] == ["text", 90, 5]
    assert (found["fight"]["lowest_health"], found["fight"]["crystals_destroyed"]) == (150.5, None)


def test_a_lagging_teammate_does_not_heal_the_dragon(pair):
    for t, health in ((10, 200), (20, 120), (20.1, 60), (25, 61), (30, 0), (900, 200)):
        pair.log(t, "ann", "dragon", health=health)
        pair.log(t + 0.2, "bob", "dragon", health=health, **({"by": "bob"} if health == 0 else {}))
    fight = sections(pair.open())["fight"]
    assert [fight[key] for key in ("healed", "damage", "killed_s", "last_hit_by")] == [1, 201, 30, "bob"]
    assert [(row["actor"], row["damage"]) for row in fight["by_agent"]] == [("bob", 61), (None, 140)]

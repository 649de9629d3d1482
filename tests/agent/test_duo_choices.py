"""Routes, and the actions that the duo offers."""

from collections import Counter

import pytest

from enderproof.agent.duo import fight
from enderproof.agent.game.world import Block, Dragon, Entity, Observation, Point
from enderproof.agent.routes import portal
from enderproof.agent.routes.route import HERE, BadRoute, load_route

ARENA = (HERE / "arena.toml").read_text()
FIGHT = load_route("arena").fight


class Land:
    """Stands for a bot on flat stone whose surface is at y = 0, with these blocks on it."""

    def __init__(self, placed=()):
        self.placed = dict(placed)

    def blocks(self, at):
        names = {place: self.placed.get(place, "stone" if place.y < 0 else "air") for place in at}
        return {place: Block(name, name not in ("air", "nether_portal")) for place, name in names.items()}


def test_the_published_route_is_for_its_seed():
    route = load_route("nether-shortcut")
    assert route.claims["seed"] == "8398967436125155523"
    assert [stage.name for stage in route.stages] == ["prepare", "entry", "nether", "stronghold"]


def test_a_route_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "my route.toml").write_bytes(b"\xef\xbb\xbf" + ARENA.replace("\n", "\r\n").encode())
    tasks = [
        [vars(task) for stage in load_route(name).stages for task in stage.tasks]
        for name in ("arena", str(tmp_path / "my route.toml"))
    ]
    assert tasks[0] == tasks[1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('do = "loot"', 'do = "steal"', "task 1 of prepare must do one of"),
        ("[6, 7, -5]", "[6, 7]", "at in task 1 of prepare cannot be"),
        ("count = 3,", "", "task 8 of prepare lacks count"),
        ("cover =", "covert =", "unknown key covert"),
        ('"the_nether"', '"nether"', "dimension in a stage cannot be"),
    ],
)
def test_a_broken_route_names_the_place(tmp_path, old, new, cause):
    (tmp_path / "route.toml").write_text(ARENA.replace(old, new))
    with pytest.raises(BadRoute, match=cause):
        load_route(str(tmp_path / "route.toml"))


@pytest.mark.parametrize("axis", "xz")
def test_a_portal_is_built_block_against_block_then_lit_and_entered(axis):
    frame, land, done = portal.Frame(Point(5, 1, 5), axis), Land({Point(5, 2, 5): "dirt"}), Counter()
    position = Point(-20, 0, 0)
    while done["enter"] == 0:
        action = portal.next_action(
            land, Observation(position, "overworld", inventory=Counter(dirt=9)), frame
        )
        done[action.args.get("item", action.do)] += 1
        if action.do == "travel":
            position = action.args["to"]
        elif action.do != "enter":
            at = action.args["at"]
            beside = [at.offset(**{way: step}) for way in "xyz" for step in (-1, 1)]
            assert action.do == "mine" or any(block.solid for block in land.blocks(beside).values())
            land.placed[at] = action.args.get("item", "air" if action.do == "mine" else "nether_portal")
    assert done == {"travel": 1, "mine": 1, "obsidian": 10, "dirt": 3, "light": 1, "enter": 1}


@pytest.mark.parametrize("axis", "xz")
def test_a_ruin_is_found_by_its_obsidian_and_a_vein_is_not_one(axis):
    frame = portal.Frame(Point(-285, 67, 259), axis)
    assert portal.ruin(frame.obsidian[:7]) == frame
    assert portal.ruin([Point(x, y, 0) for x in range(3) for y in range(2)]) is None


@pytest.mark.parametrize(
    ("phase", "at", "beds", "armed", "cloud", "best"),
    [
        (0, FIGHT.wait, 3, False, None, "take_cover"),
        (0, FIGHT.cover, 3, False, None, "place_bed"),
        (0, FIGHT.cover, 3, True, None, "wait_position"),
        (0, FIGHT.wait, 3, True, None, "wait_dragon"),
        (3, FIGHT.wait, 3, True, None, "take_cover"),
        (3, FIGHT.wait, 3, True, FIGHT.cover, "wait_dragon"),
        (3, FIGHT.cover, 0, True, None, "timed_bed"),
        (6, FIGHT.cover, 3, True, FIGHT.cover, "escape"),
        (6, FIGHT.cover, 0, False, None, "attack_dragon"),
        (9, FIGHT.cover, 3, False, None, "wait_position"),
    ],
)
def test_the_best_action_in_the_fight(phase, at, beds, armed, cloud, best):
    seen = Observation(
        at.offset(0.5, 0, 0.5),
        "the_end",
        inventory=+Counter(red_bed=beds),
        clouds=((cloud, 3),) if cloud else (),
        dragon=Dragon(120, phase, FIGHT.bed),
    )
    land = Land({FIGHT.bed: "red_bed"} if armed else {})
    assert next(iter([*fight.urgent(seen), *fight.fighting(land, seen, FIGHT)])).key == best


def test_a_close_mob_comes_before_a_meal():
    mobs = (Entity(7, "zombie", Point(2, 0, 0)),)
    seen = Observation(Point(0, 0, 0), "overworld", food=12, edible=("bread",), hostiles=mobs)
    assert [action.key for action in fight.urgent(seen)] == ["attack_7", "eat"]

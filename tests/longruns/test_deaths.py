import pytest

from enderproof.analysis.forensics.incidents import incidents
from enderproof.analysis.forensics.sections import sections
from tests.longruns.handmade import at, ladder_run

EYES = {"ender_eye": 12, "dirt": 3}


def only(run, section, table):
    (row,) = sections(run)[section][table]
    return row


@pytest.mark.parametrize(
    ("finder", "t", "x", "inventory", "outcome", "spare_s"),
    [
        ("ann", 200, 502, EYES, "recovered", 150),
        ("bob", 200, 502, {"ender_eye": 12}, "recovered", 150),
        ("bob", 200, 0, {"ender_eye": 12}, "recovered", 150),
        ("bob", 200, 502, {"ender_eye": 7}, "partly_recovered", 150),
        ("bob", 200, 0, {"ender_eye": 2}, "lost", None),
        ("bob", 200, 502, {"dirt": 40}, "lost", None),
        ("bob", 2000, 502, {"ender_eye": 12}, "lost", None),
    ],
)
def test_recovery_from_inventories_alone(pair, finder, t, x, inventory, outcome, spare_s):
    pair.ran(30, "ann", EYES, x=490)
    pair.die(50, "ann", x=500)
    for agent in pair.agents:
        pair.ran(55, agent)
    pair.ran(t - 20, finder)
    pair.ran(t, finder, inventory, x=x)
    pair.ran(2100, "ann")
    drop = sections(pair.open())["losses"]["drops"][0]
    assert (drop["outcome"], drop["spare_s"], drop["inferred"]) == (outcome, spare_s, True)
    assert drop["recovered_by"] == (finder if spare_s else None)


@pytest.mark.parametrize(("after", "end", "outcome"), [({}, 100, "unknown"), (EYES, 900, "kept")])
def test_no_loss_is_claimed_without_grounds(pair, after, end, outcome):
    pair.ran(30, "ann", EYES, x=490)
    pair.die(50, "ann", x=500)
    pair.ran(55, "ann", after)
    pair.ran(end, "ann", after)
    run = pair.open()
    assert (only(run, "losses", "drops")["outcome"], incidents(run)) == (outcome, [])


@pytest.mark.parametrize(
    "code", ["await bot.craft(eyes); await bot.toss(dirt)", "await chest.deposit(pearls)"]
)
def test_items_used_or_stored_are_not_dropped(pair, code):
    pair.ran(30, "ann", {"ender_pearl": 12})
    pair.ran(60, "ann", code=code.replace("; ", "\n"))
    pair.ran(900, "ann")
    assert "losses" not in sections(pair.open())


def test_a_hand_over_is_no_incident(pair):
    place = {"items": {"diamond": 3}, "position": at(0), "dimension": "overworld"}
    pair.log(20, "ann", "items_dropped", **place)
    pair.log(22, "bob", "items_picked_up", **place)
    run = pair.open()
    assert (only(run, "losses", "drops")["recovered_by"], incidents(run)) == ("bob", [])


def test_a_death_among_dense_samples(tmp_path):
    def sample(x, inventory):
        return {"type": "sample", "position": at(x), "dimension": "the_nether", "inventory": inventory}

    run = ladder_run(
        tmp_path,
        [sample(x, {"blaze_rod": x // 100}) for x in range(801)],
        {"type": "death", "position": at(800)},
        {"type": "respawn", "position": at(0), "dimension": "the_nether"},
        [sample(x, {}) for x in range(0, 800, 4)],
        [sample(800 + x, {"blaze_rod": 8}) for x in range(400)],
    )
    death, drop = only(run, "casualties", "each"), only(run, "losses", "drops")
    assert (death["dimension"], death["back_s"], death["idle"]) == ("the_nether", 199, None)
    assert (drop["recovered"], drop["after_s"]) == ({"blaze_rod": 8}, pytest.approx(202, abs=5))


@pytest.mark.parametrize(
    ("said", "code", "why"),
    [
        ("Jumping in lava to get home", "go()", "said"),
        ("I died on purpose", "go()", "said"),
        ("On it", "// deliberate death: quickest trip", "program"),
        ("Don't die on purpose here", "go()", None),
        ("I died on the way home", "// avoid suicide by lava", None),
    ],
)
def test_deliberate_deaths(pair, said, code, why):
    pair.say(45, "ann", said)
    pair.die(50, "ann", "tried to swim in lava")
    pair.ran(55, "ann", code=code)
    assert only(pair.open(), "casualties", "each")["deliberate"] == why


@pytest.mark.parametrize(("carried", "why"), [({}, "behaviour"), ({"dirt": 9}, None)])
def test_emptying_ones_pockets_before_a_fall_far_from_home(pair, carried, why):
    pair.ran(20, "ann", {"dirt": 9}, x=900)
    pair.ran(40, "ann", carried, x=900)
    pair.die(50, "ann", "fell from a high place", x=900)
    pair.ran(55, "ann")
    assert only(pair.open(), "casualties", "each")["deliberate"] == why


def test_idle_deaths_in_one_gap_are_one_finding(pair):
    pair.ran(20, "ann")
    for t in (100, 200, 495):
        pair.die(t, "ann")
    pair.ran(500, "ann")
    (found,) = incidents(pair.open())
    assert (found.kind, found.details["deaths"], found.start_s, found.seconds) == ("idle_death", 2, 100, 100)


def test_the_dimension_follows_portals_and_respawns(pair):
    pair.ran(20, "ann")
    pair.note(30, "ann", "respawned")
    pair.die(40, "ann", "tried to swim in lava")
    pair.die(80, "ann")
    deaths = sections(pair.open())["casualties"]["each"]
    assert [row["dimension"] for row in deaths] == ["the_nether", "overworld"]

import pytest

from enderproof.analysis.forensics.claims.phrases import claims_in
from enderproof.analysis.forensics.sections import sections
from tests.longruns.handmade import at

KNOWN = {"oak_planks", "birch_planks", "torch", "diamond", "iron_ingot", "oak_log"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fourteen eyes stored in the chest!", [(14, "ender_eye", "stored")]),
        ("Stored 14 Eyes of Ender at (10, 64, 20).", [(14, "ender_eye", "stored")]),
        ("Put 3x diamond in the base chest", [(3, "diamond", "stored")]),
        ("Wood gathered! I now have 55 planks ready for walls", [(55, "planks", "held")]),
        ("I’ve got twenty-one torches and 2 iron", [(21, "torch", "held"), (2, "iron", "held")]),
        ("Carrying a dozen blaze rods", [(12, "blaze_rod", "held")]),
        ("We have 12 pearls", [(12, "ender_pearl", "team")]),
        ("I have 12 ender_eye in the chest", [(12, "ender_eye", "team")]),
        ("I need 14 eyes stored", []),
        ("Do I have 14 eyes?", []),
        ("I don't have 14 eyes", []),
        ("Once I have 14 eyes we go", []),
        ("Bob, take 4 eyes in the chest", []),
        ("Bob has 14 eyes", []),
        ("I have 2 diamond swords", []),
        ("I have 3 ideas", []),
        ("I have 2 logs for 8 planks", [(2, "log", "held")]),
    ],
)
def test_phrasings(text, expected):
    assert [(claim.number, claim.item, claim.where) for claim in claims_in(text, KNOWN)] == expected


def verdict(pair):
    (row,) = sections(pair.open())["claims"]["each"]
    return row["verdict"], row["seen"]


@pytest.mark.parametrize(
    ("t", "text", "expected"),
    [
        (25, "I have 10 planks", ("supported", 10)),
        (25, "I have 55 planks", ("contradicted", 10)),
        (150, "I have 55 planks", ("unchecked", None)),
        (150, "I have 14 eyes", ("contradicted", 0)),
        (25, "Stored 55 planks", ("unchecked", None)),
        (25, "Stored 14 eyes", ("contradicted", 0)),
        (25, "We have 10 planks", ("supported", 10)),
        (25, "We have 55 planks", ("unchecked", None)),
    ],
)
def test_against_inventories(pair, t, text, expected):
    pair.ran(20, "ann", {"oak_planks": 4, "birch_planks": 6})
    pair.ran(300, "ann", {"oak_planks": 2}, seconds=200)
    pair.say(t, "ann", text)
    assert verdict(pair) == expected


@pytest.mark.parametrize(
    ("inside", "taken", "expected"),
    [(14, 0, ("supported", 14)), (2, 0, ("contradicted", 2)), (2, 12, ("unchecked", None))],
)
def test_against_a_chest_that_a_teammate_opens(pair, inside, taken, expected):
    pair.ran(20, "ann", {"ender_eye": 14})
    pair.ran(40, "ann", code="chest.deposit()")
    pair.say(41, "ann", "14 eyes stored")
    pair.ran(60, "bob", {"ender_eye": taken})
    pair.log(90, "bob", "container", position=at(2), items={"ender_eye": inside})
    assert verdict(pair) == expected

import pytest

from enderproof.analysis.overview.totals import summary
from tests.analysis.events import act, at, busy, heartbeats


def kinds(result):
    return [finding.kind for finding in result.findings if finding.kind in ("loop", "stall", "death_chain")]


def seconds(result, bucket):
    return sum(row["seconds"] for row in result["time"] if row["bucket"] == bucket)


@pytest.mark.parametrize("every", [1, 30, 200])
def test_heartbeats_without_decisions_are_a_stall(journal, every):
    result = summary(journal(*busy(0, 100), *heartbeats(500, 1700, every), *busy(1700, 100, 101)))
    assert kinds(result) == ["stall"]
    assert (result.findings[0].start_s, result.findings[0].seconds) == (499, 1201)
    assert result["offline_s"] == 0


def test_the_same_gap_in_silence_is_offline_and_no_stall(journal):
    result = summary(journal(*busy(0, 100), *busy(1700, 100, 101)))
    assert kinds(result) == []
    assert result["gaps"] == [{"start_s": 499, "seconds": 1201}]
    assert (result["elapsed_s"], result["active_s"]) == (2199, 998)


def test_a_stall_that_lasts_to_the_end_of_the_journal(journal):
    (stall,) = summary(journal(*busy(0, 10), *heartbeats(50, 651))).findings
    assert (stall.kind, stall.seconds, stall.details["ended_by"]) == ("stall", 601, "end of journal")


def test_an_action_that_never_returns(journal):
    hung = (50, "decision", {"step": 11, "action": "dig_down"})
    (stall,) = summary(journal(*busy(0, 10), hung, *heartbeats(51, 651))).findings
    assert "`dig_down`" in stall.message
    assert "never returned" in stall.message


def test_a_long_craft_while_standing_still_is_no_stall(journal):
    crafted = {"gained": {"stick": 256}, **at(0)}
    samples = [(t, "sample", at(0)) for t in range(500)]
    assert kinds(summary(journal(*busy(0, 10), *act(50, 400, 11, "craft", after=crafted), *samples))) == []


def test_an_action_that_fails_after_far_too_long_is_a_stall(journal):
    result = summary(journal(*busy(0, 10), *act(50, 900, 11, "walk", ok=False), *busy(951, 5, 12)))
    assert [(finding.kind, finding.seconds) for finding in result.findings] == [("stall", 900)]


def test_the_time_after_the_win_and_the_time_dead_are_no_stall(journal):
    assert kinds(summary(journal(*busy(0, 10), (50, "game_won", {}), *heartbeats(50, 600)))) == []
    lying = summary(
        journal(*busy(0, 10), (50, "death", at(0)), *heartbeats(50, 600), (600, "respawn", at(0)))
    )
    assert (kinds(lying), seconds(lying, "dead")) == ([], 550)


def deaths(*places):
    return [
        e for t, x in places for e in ((t, "death", at(x) | {"cause": "lava"}), (t + 1, "respawn", at(0)))
    ]


def test_dying_on_the_way_back_to_dropped_items_is_one_chain(journal):
    (chain,) = summary(journal(*deaths((100, 400), (220, 380), (700, 405), (790, 150)))).findings
    assert (chain.kind, chain.details["deaths"], chain.seconds) == ("death_chain", 4, 690)
    assert [place.line for place in chain.related] == [1, 3, 5, 7]
    assert "lava ×4" in chain.message


@pytest.mark.parametrize(
    "places", [[(0, 0), (600, 900), (1200, -900)], [(0, 5), (3000, 5), (6000, 5)], [(0, 5), (20, 5)]]
)
def test_unrelated_deaths_are_no_chain(journal, places):
    assert kinds(summary(journal(*deaths(*places)))) == []

import json

import pytest

from enderproof.analysis.serverlog.assistance import Act, assistance, grade
from enderproof.analysis.store.run import as_run
from enderproof.verify.case import Case
from enderproof.verify.checks.server_log import log_deaths, log_splits, no_assistance, no_commands
from fixtures.team.generate import generate


@pytest.mark.parametrize(
    ("milestone", "t", "command", "expected"),
    [
        ("enter_end", 101, "Gave 1 [Stone] to a", "unassisted"),
        ("enter_end", 50, "Saved the game", "harmless"),
        ("enter_end", 50, "Teleported watcher to a", "harmless"),
        ("enter_end", 50, "Teleported a to 1, 2, 3", "assisted"),
        ("enter_end", 99, "Teleported a to 1, 2, 3", "produced"),
        ("enter_end", 99, "Teleported b to 1, 2, 3", "assisted"),
        ("obtain_obsidian", 100, "Gave 1 [Obsidian] to a", "produced"),
        ("obtain_obsidian", 99, "Gave 1 [Crying Obsidian] to a", "assisted"),
        ("obtain_blaze_rod", 99, "/give a minecraft:blaze_rod 7", "produced"),
        ("Diamonds!", 100, "Gave 1 [Diamond] to a", "produced"),
        ("kill_dragon", 90, "Killed Ender Dragon", "produced"),
        ("kill_dragon", 99, "Killed Enderman", "assisted"),
        ("kill_dragon", 101, "Granted the advancement [Free the End] to a", "produced"),
        ("Stone Age", 100, "Granted 80 advancements to a", "produced"),
        ("kill_dragon", 99, "Granted the advancement [Stone Age] to a", "assisted"),
    ],
)
def test_grades(milestone, t, command, expected):
    act = Act(t, "log", 9 if t >= 100 else 1, "Server", command)
    (graded,) = grade([Act(100, "log", 5, "a", milestone)], [act], {"watcher"})
    assert (graded.grade, graded.cited) == (expected, () if expected == "unassisted" else (act,))


def test_the_real_kill_is_graded_from_its_log(shared):
    run = as_run(shared / "corpus/server-logs/vanilla-survival/2026-02-12-1.log.gz")
    (kill,) = (one.to_dict() for one in assistance(run) if one.milestone.text == "kill_dragon")
    assert (kill["line"], kill["grade"], kill["commands"]) == (159, "assisted", 24)
    assert [one["line"] for one in kill["evidence"][-4:]] == [152, 154, 156, 158]
    assert json.dumps(kill)
    assert no_assistance(Case(run)).status == "fail"


def test_without_a_log_nothing_is_graded(scene):
    assert assistance(scene.run) == []


def test_a_team_with_restarts_is_unassisted(tmp_path):
    run = as_run(generate(tmp_path, hours=4))
    case = Case(run)
    assert [one(case).status for one in (no_assistance, no_commands, log_deaths, log_splits)] == ["pass"] * 4
    graded = assistance(run)
    assert graded
    assert not any(one.helped for one in graded)

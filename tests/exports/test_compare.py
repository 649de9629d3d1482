import json

import pytest

from enderproof.analysis.comparison.table import compare
from enderproof.analysis.errors import UserError
from fixtures.astra.generate import generate


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("compare")
    made = {
        "before": {"preset": "predecessor"},
        "after": {"preset": "nether-final-08"},
        "lost": {"minutes": 5, "outcome": "lost"},
    }
    return {name: generate(root, name=name, seed=7, video=None, **options) for name, options in made.items()}


def test_the_published_improvement(runs, cli):
    done = cli("compare", runs["before"], runs["after"])
    assert "after is 40% shorter than before: 8:43.300 against 14:31.800" in done.stdout
    combat = next(line for line in done.stdout.splitlines() if line.startswith("combat"))
    assert "332.0 s" in combat and "152.0 s" in combat and done.returncode == 0


def test_the_sum_of_best_is_no_more_than_any_run(runs):
    result = compare([runs["before"], runs["after"]])
    best = result.stages.group_by("name").min()["seconds"].sum()
    assert [run["sum_of_best_stages_s"] for run in result.runs] == pytest.approx([best, best])
    assert result.runs[1]["sum_of_best_segments_s"] <= result.runs[1]["duration_s"]
    assert "40% shorter" in result._repr_html_()


@pytest.mark.parametrize(("limit", "code"), [(5, 1), (70, 0)])
def test_a_regression_limit_sets_the_exit_code(runs, cli, limit, code):
    done = cli("compare", runs["after"], runs["before"], "--max-regression", limit, "--json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first["regression"], bool(second["regression"])) == (code, None, bool(code))


def test_a_lost_run_is_not_an_improvement(runs):
    result = compare([runs["after"], runs["lost"]], max_regression=5)
    lost = result.runs[1]
    assert (lost["saved_percent"], lost["stages"][-1]["saved_s"]) == (None, None)
    assert result.regressed and "never reached credits" in repr(result)


def test_one_run_is_not_a_comparison(runs):
    with pytest.raises(UserError, match="two runs"):
        compare([runs["after"]])

import matplotlib
import numpy as np
import pytest

from enderproof.analysis.charts.chart import NoChart
from enderproof.analysis.charts.gallery import Charts
from enderproof.analysis.store.run import open_run
from tests.reports.conftest import STAND_IN
from tests.reports.journals import PRIVATE, saying, step, write_run


@pytest.fixture(scope="module")
def charts():
    return Charts(STAND_IN)


@pytest.mark.parametrize(
    "name", ["timeline", "time", "stages", "dimensions", "route", "inventory", "dragon", "models"]
)
def test_each_chart_draws_alone_and_leaves_the_users_style_be(charts, name):
    before = {key: matplotlib.rcParams[key] for key in ("font.size", "text.parse_math", "svg.fonttype")}
    assert getattr(charts, name)()._repr_png_().startswith(b"\x89PNG")
    assert before == {key: matplotlib.rcParams[key] for key in before}


def test_charts_show_the_stand_ins_figures(charts):
    stages = charts.stages().axes[0]
    labels = [label.get_text() for label in stages.get_yticklabels()]
    combat = [
        bar.get_width() for bar in stages.patches if round(bar.get_center()[1]) == labels.index("combat")
    ]
    assert sum(combat) == pytest.approx(152, abs=0.1)
    health = charts.dragon().axes[0].lines[0].get_ydata()
    assert (health[0], health[-1], (np.diff(health) < 0).sum()) == (200, 0, 6)
    assert sum(line.get_ydata()[-1] for line in charts.models().axes[0].lines) == pytest.approx(
        1.02, abs=0.01
    )
    assert [axes.get_title("left") for axes in charts.route().axes] == ["Overworld", "Nether", "End"]


def test_a_route_does_not_join_a_death_to_the_respawn(tmp_path):
    events = [event for n in range(1, 7) for event in step(n, 2 * n, "walk", x=n if n < 4 else 50 + n)]
    run = write_run(tmp_path / "run", [*events, (7.7, "death", {"cause": "fall"})])
    xs = Charts(run).route("overworld").axes[0].lines[0].get_xdata()
    assert np.isnan(xs).tolist() == [False] * 3 + [True] + [False] * 3


def test_labels_are_text_and_are_scrubbed(tmp_path):
    charts = Charts(open_run(saying(tmp_path / "run", f"$\\x$ {PRIVATE['ip']}")))
    assert charts.stages()._repr_png_()
    assert "$\\x$ [address]" in charts.stages().svg("a")


def test_a_chart_of_what_is_not_logged_says_so(charts, filmed):
    with pytest.raises(NoChart, match="logs no time by tier"):
        charts.tiers()
    with pytest.raises(NoChart, match="logs no positions there"):
        Charts(filmed).route("the_end")
    with pytest.raises(NoChart, match="coordinates"):
        Charts(filmed, redact=True).route()

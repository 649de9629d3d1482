import pytest

from enderproof.analysis.errors import UserError
from enderproof.analysis.models.prices import read_prices
from enderproof.analysis.overview.totals import summary
from tests.analysis.events import act


def reply(t, call, **keys):
    usage = {"input_tokens": 1_000_000, "cached_tokens": 400_000, "output_tokens": 100_000}
    return (
        t,
        "model_reply",
        {"call": call, "role": "planner", "model": "v/big-20260917", "latency_s": 2} | usage | keys,
    )


@pytest.fixture(scope="module")
def folder(journal):
    one, two = [{"key": "a"}], [{"key": "a"}, {"key": "b"}]
    held = {"inventory": {}}
    return journal(
        (0, "start", held),
        reply(2, "c1", cost_usd=1.5),
        (2, "plan", {"call": "c1", "objective": "Find iron"}),
        *act(3, 1, 1, "dig", ok=False, stage="iron", offered=one, after=held),
        *act(5, 1, 2, "dig", ok=False, stage="iron", offered=two, after=held),
        reply(9, "c2"),
        (9, "plan", {"call": "c2", "objective": "Find iron"}),
        *act(10, 1, 3, "mine", stage="iron", offered=two, after={"inventory": {"raw_iron": 1}}),
        reply(14, "c3", trigger="timer", model="small", cost_usd=0.25),
        (14, "plan_discarded", {"call": "c3", "reason": "stale"}),
        *act(20, 1, 4, "walk", stage="nether", offered=one),
    )


def test_each_call_has_its_trigger_and_what_followed(folder):
    first, second, third = summary(folder)["interventions"]
    assert (first["trigger"], first["objective_changed"], first["stage"]) == ("first call", True, "iron")
    assert (second["trigger"], second["trigger_inferred"], second["objective_changed"]) == (
        "failures",
        True,
        False,
    )
    assert (second["action_before"], second["action_after"], second["progress_after"]) == (
        "dig",
        "mine",
        True,
    )
    assert (third["trigger"], third["trigger_inferred"], third["discarded"]) == ("timer", False, "stale")


def test_where_the_model_had_no_say(folder):
    facts = summary(folder)["consultation"]
    assert (facts["plans"], facts["discard_reasons"], facts["single_option_decisions"]) == (
        2,
        {"stale": 1},
        2,
    )
    assert facts["never_consulted"] == [{"role": "planner", "stages": ["nether"]}]


def test_a_price_file_outranks_the_log_for_the_models_that_it_names(folder, tmp_path):
    def costs(result):
        return {row["model"]: (row["cost_usd"], row["unpriced_calls"]) for row in result["models"]}

    assert costs(summary(folder)) == {"v/big-20260917": (1.5, 1), "small": (0.25, 0)}
    prices = tmp_path / "prices.toml"
    prices.write_text("\ufeff[big]\r\ninput = 10\r\ncached = 1\r\noutput = 50\r\n", encoding="utf-8")
    priced = summary(folder, prices=prices)
    assert costs(priced) == {"v/big-20260917": (22.8, 0), "small": (0.25, 0)}
    assert priced.calls["cost_usd"].to_list() == pytest.approx([11.4, 11.4, 0.25])


def test_a_price_fits_releases_of_a_model_but_not_its_siblings(tmp_path):
    file = tmp_path / "prices.json"
    file.write_text('{"gpt-5": {"input": 1, "output": 2}}')
    names = ["gpt-5", "openai/gpt-5", "gpt-5-2026-01-01", "gpt-5-mini", "gpt-5.6", "gpt-50", None]
    assert [read_prices(file).of(name) is not None for name in names] == [True] * 3 + [False] * 4


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "names no model"),
        ("m = 3", "not a table"),
        ("[m]\ninput = 1", "no output price"),
        ("[m]\ninput = -1\noutput = 1", "zero or more"),
        ("[m]\ninput = nan\noutput = 1", "zero or more"),
        ("[m]\ninput = '1'\noutput = 1", "Write a number"),
        ("[m]\ninput = 1\noutput = 1\ncache = 1", "unknown key 'cache'"),
        ("[gpt-5.6]\ninput = 1\noutput = 1", "in quotes"),
        ("[m", "not valid TOML"),
    ],
)
def test_a_bad_price_file_names_its_fault(text, complaint, tmp_path):
    (tmp_path / "p.toml").write_text(text)
    with pytest.raises(UserError, match=complaint):
        read_prices(tmp_path / "p.toml")

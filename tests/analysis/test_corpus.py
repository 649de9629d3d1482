"""Real journals, against the true values in the corpus's README."""

from functools import cache

import pytest

from enderproof.analysis.overview.totals import summary

pytestmark = pytest.mark.filterwarnings("ignore::enderproof.analysis.errors.AssumptionWarning")


@pytest.fixture(scope="module")
def corpus(shared):
    return cache(lambda name: summary(shared / "corpus/journals" / name))


def cited(result, kind):
    return [(f.file, f.first_line, f.last_line) for f in result.findings if f.kind == kind]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mcp-tool-calls", {"events": 2211, "steps": 2211, "elapsed_s": 80011.368, "rejected": []}),
        ("mcp-tool-calls-damaged/merge-conflict.jsonl", {"events": 689, "elapsed_s": 80011.368}),
        ("mcp-tool-calls-damaged/line-number-prefixes.jsonl", {"events": 689, "elapsed_s": 80011.368}),
        ("mcp-loop-results", {"events": 560, "restarts": 157, "elapsed_s": 267252.584}),
        ("voyager-questllama", {"events": 1570, "steps": 161, "elapsed_s": 1537686}),
        ("team-two-agents", {"events": 204, "deaths": 17, "actors": ["alpha", "beta"]}),
        ("team-five-days", {"events": 229, "deaths": 38, "elapsed_s": 441240.522}),
        ("mindcraft-histories", {"events": 349, "steps": 158, "elapsed_s": None, "time": []}),
    ],
)
def test_counts_and_spans(corpus, name, expected):
    assert {key: corpus(name)[key] for key in expected} == expected


def test_tokens_and_cost(corpus):
    (loops,), (team,) = corpus("mcp-loop-results")["models"], corpus("team-five-days")["models"]
    assert (loops["input_tokens"], loops["output_tokens"], round(loops["cost_usd"], 4)) == (
        11161,
        847366,
        80.1018,
    )
    assert (team["cached_tokens"], team["output_tokens"], team["cost_usd"]) == (131353022, 453915, None)


def test_the_loop_logged_as_success_is_the_top_finding_and_the_only_one_there(corpus):
    top, *others = corpus("mcp-tool-calls").findings
    assert (top.kind, top.details["period"], top.details["repeats"], top.last_line) == ("loop", 2, 273, 2211)
    assert 56 * 60 < top.seconds < 57 * 60
    assert all(other.last_line < top.first_line for other in others)


def test_damaged_copies_cite_their_bad_lines(corpus):
    def lines(name):
        return [row["line"] for row in corpus(f"mcp-tool-calls-damaged/{name}.jsonl")["rejected"]]

    assert lines("merge-conflict") == [9, 10, 145, 146, 147, 148]
    assert lines("line-number-prefixes") == list(range(1, 1665))


def test_loops_without_a_clock(corpus):
    result = corpus("mindcraft-histories")
    assert [(file[-13:], first) for file, first, _ in cited(result, "loop")] == [
        ("19-38-59.json", 16),
        ("12-35-58.json", 5),
    ]
    assert {(f.start_s, f.seconds) for f in result.findings} == {(None, None)}


def test_a_task_that_fails_with_differing_errors(corpus):
    assert [f.details["actions"] for f in corpus("voyager-questllama").findings] == [["Kill_1_cow"]]


def test_the_worst_death_chains(corpus):
    assert cited(corpus("team-two-agents"), "death_chain")[0] == ("alpha/events.jsonl", 4, 14)
    assert cited(corpus("team-five-days"), "death_chain")[0] == ("alpha/events.jsonl", 169, 205)

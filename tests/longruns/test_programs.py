import pytest

from enderproof.analysis.forensics.programs.source import read
from enderproof.analysis.forensics.sections import sections


@pytest.mark.parametrize(
    ("code", "stored"),
    [
        ("globalThis.eat = async function (food) {}", {"eat": True}),
        ("state['base'] = {x: 1}; state.base.x = 2", {"base": False}),
        ("function dig() {}\nglobal.dig = dig", {"dig": True}),
        ("globalThis.H ??= {}; globalThis.H.walk = () => 1", {"H": False, "walk": True}),
        ("const H = globalThis.H; H.walk = () => 1; H.count = 2", {"walk": True}),
        ("globalThis.lib = {walk() {}, size: 3}", {"lib": False, "walk": True}),
        ("Object.assign(globalThis, {walk: () => 1, size: 3})", {"walk": True, "size": False}),
        ("home = [1, 2]; bot.go = () => 1; bot.pathfinder.thinkTimeout = 9", {"home": False, "bot.go": True}),
        ("let n; n = 1; const o = {}; o.f = () => 1; for (const p of ps) p.y = 1", {}),
        ("// globalThis.a = () => 1\nconst s = 'globalThis.b = 1'", {}),
        ("globalThis.ok = () => 1\nawait ((( ;", {"ok": True}),
    ],
)
def test_what_a_program_keeps(code, stored):
    assert read(code).stored == stored


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("await walk(1)", True),
        ("await helpers.walk(1)", True),
        ("await globalThis.lib?.walk(1)", True),
        ("const {walk} = helpers; walk()", True),
        ("const h = state.helpers; h.walk()", True),
        ("`${walk()}`", True),
        ("// walk()\nlog('walk()'); walker()", False),
        ("function walk() {} walk()", False),
        ("[1].map((walk) => walk)", False),
        ("const mine = {walk() {}}; mine.walk(); bot.walk()", False),
    ],
)
def test_what_counts_as_a_use(code, used):
    assert ("walk" in read(code).used) is used


def test_reuse_across_agents_and_lines(pair):
    pair.ran(10, "ann", code="globalThis.walk = () => 1\r\n\r\n  rest()")
    pair.ran(30, "ann", code="if (isCancelled()) return\nrest()\nwalk(); walk()", error="Error: no path")
    pair.ran(40, "bob", code="walk(); walk()")
    programs = sections(pair.open())["programs"]
    assert [(row["name"], row["programs"], row["agents"], row["reused"]) for row in programs["kept"]] == [
        ("walk", 3, 2, 2)
    ]
    assert [programs[key] for key in ("lines", "distinct_lines", "failed", "guarded")] == [6, 4, 1, 1]


@pytest.mark.parametrize(
    "late", [["[late, program #1] a", "[late, program #1] b"], [{"program": 1}], ["goal set"]]
)
def test_a_stale_program_is_named_once(pair, late):
    pair.ran(70, "ann", seconds=60, error="Error: timed out after 60s")
    pair.ran(90, "ann")
    pair.ran(110, "ann", late=late)
    (row,) = sections(pair.open())["programs"]["stale"]
    assert (row["program"], row["timed_out"], row["successor"]) == ("1", True, "3")
    assert [place["line"] for place in row["evidence"]] == [3, 1]

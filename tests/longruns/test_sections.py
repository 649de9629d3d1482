import io
import json
import subprocess
import sys

import pytest
from rich.console import Console

from enderproof.analysis.errors import UserError
from enderproof.analysis.forensics.display import blocks
from enderproof.analysis.forensics.incidents import incidents
from enderproof.analysis.forensics.layout import TABLES
from enderproof.analysis.forensics.sections import sections
from enderproof.analysis.store.run import as_run
from enderproof.cli.views.blocks import show_blocks
from tests.longruns.handmade import at, ladder_run


def test_every_table_has_the_documented_columns(short_team, faulty_ladder):
    seen = set()
    for run in (short_team, faulty_ladder):
        found = sections(run)
        for name, section in json.loads(json.dumps(found, allow_nan=False)).items():
            for key, rows in ((key, rows) for key, rows in section.items() if isinstance(rows, list)):
                columns = set(TABLES[f"{name}.{key}"].columns.split())
                assert all(set(row) == columns | ({"evidence"} if "t" in columns else set()) for row in rows)
                assert found.frame(f"{name}.{key}").height == len(rows)
                seen |= {f"{name}.{key}"} if rows else set()
    assert seen == set(TABLES)


def test_frames(short_team):
    found = sections(short_team)
    drops = found.frame("losses.drops").explode("items").unnest("items")
    assert drops.filter(item="blaze_powder")["count"].to_list() == [12]
    assert found.frame("ladder.deadlocks").columns == ["actor", "t", "seconds", "recovered", "file", "line"]
    with pytest.raises(UserError, match=r"programs\.kept"):
        found.frame("kept")


def test_the_same_run_gives_the_same_json(short_team):
    assert json.dumps(sections(as_run(short_team.folder))) == json.dumps(sections(short_team))


def test_a_plain_run_has_no_section_and_loads_no_parser(tmp_path):
    run = ladder_run(tmp_path, {"type": "decision", "action": "dig"})
    assert (sections(run), incidents(run)) == ({}, [])
    script = (
        "import sys; from enderproof.analysis.overview.totals import summary;"
        "summary(sys.argv[1]).to_dict(); assert not {'tree_sitter', 'polars'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_journal_text_stays_text(pair):
    pair.log(5, "ann", "milestone", name="[red]<b>x\x1b[2J")
    found, screen = sections(pair.open()), io.StringIO()
    show_blocks(Console(file=screen, width=120), blocks(found))
    assert "[red]<b>x" in screen.getvalue()
    assert "\x1b" not in screen.getvalue()
    assert "&lt;b&gt;" in found._repr_html_()


@pytest.mark.parametrize(
    "junk", [None, "text", -1, 1e308, [], [None], at(1e308, -1e308), {"x": "a", "ender_eye": None}]
)
def test_fields_of_the_wrong_kind_break_nothing(pair, junk):
    keys = (
        "position towards items health by name kind tier attempt held target distance limit_s stalled_s text"
    )
    types = (
        "eye_throw eye_throw portal_found crystal dragon items_dropped items_picked_up container "
        "kept death tier blocked escalation intention recovery milestone chat"
    )
    for t, type in enumerate(types.split(), 1):
        pair.log(t * 10, "ann", type, state="preempted", **dict.fromkeys(keys.split(), junk))
    pair.ran(300, "ann", junk, code=junk, late=junk, output=junk, seconds=None)
    pair.say(301, "ann", "Stored 4 eyes")
    run = pair.open()
    found = sections(run)
    json.dumps([found, [one.to_dict() for one in incidents(run)]], allow_nan=False)
    show_blocks(Console(file=io.StringIO()), blocks(found))
    assert found["casualties"]["deaths"] == 1

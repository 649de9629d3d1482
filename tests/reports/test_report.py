import json
import re
import shutil

import pytest

from enderproof.analysis.errors import AssumptionWarning, UserError
from enderproof.analysis.overview.totals import summary
from enderproof.analysis.reports.facts import Facts
from enderproof.analysis.reports.losses import losses
from enderproof.analysis.reports.notebook import run_html
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.run import open_run
from enderproof.verify.publish.report import report
from fixtures.astra.generate import generate
from fixtures.ladder.generate import generate as generate_ladder
from tests.reports.journals import MARKUP, PRIVATE, SEED, TELLTALES, saying, step, write_run


def text_of(*args, **options):
    return report(*args, **options).read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", [".html", ".md"])
@pytest.mark.parametrize("private", [*PRIVATE.values()], ids=[*PRIVATE])
def test_nothing_private_is_written(tmp_path, private, suffix):
    text = text_of(saying(tmp_path / "run", f"Refused {private} just now"), tmp_path / f"r{suffix}")
    assert "Refused" in text
    assert [word for word in TELLTALES if word in text.lower()] == []


def test_redact_drops_chat_names_coordinates_and_the_seed(tmp_path):
    events = [(1, "chat", {"speaker": "Visitor7", "text": "meet me by the old well", "channel": "chat"})]
    for n in range(1, 21):
        outcome = "Visitor7 is at (7000, 64, -3141) and told Dragon: meet me by the old well"
        events += step(n, 2 * n, "goto 7000,64,-3141", False, outcome, x=0)
    events.append((45, "milestone", {"name": "kill_dragon"}))
    run = write_run(tmp_path / f"seed{SEED}", events, "Dragon", seed=SEED)
    private = ("Visitor7", "old well", "-3141", SEED[1:], "told Dragon")
    assert all(word in text_of(run, tmp_path / "open.html") for word in private)
    for name in ("safe.html", "safe.md"):
        text = text_of(run, tmp_path / name, redact=True)
        assert [word for word in private if word in text] == []
        assert "killed the dragon at 0:4" in text and 'id="route"' not in text


def test_redact_drops_a_name_that_only_the_server_knows(tmp_path):
    run = generate(tmp_path, name="r", seed=1, minutes=1, outcome="unfinished", video=None)
    operator = {"uuid": "00000000-0000-4000-8000-000000000001", "name": "Overseer9", "level": 4}
    player = json.loads((tmp_path / "server/usercache.json").read_text())[0]
    (tmp_path / "server/ops.json").write_text(json.dumps([operator, player | {"level": 4}]))
    assert player["name"] in text_of(run, tmp_path / "open.md")
    text = text_of(run, tmp_path / "safe.md", redact=True)
    assert player["name"] not in text and "Overseer9" not in text


def test_the_link_to_a_video_passes_through_no_home_folder(filmed, tmp_path):
    run = shutil.copytree(filmed, tmp_path / "home/margit/run")
    with pytest.warns(AssumptionWarning, match="Copy it there"):
        text = text_of(run, tmp_path / "r.html")
    assert "margit" not in text and 'src="full-playthrough.mp4"' in text
    assert 'src="run/part%20%232.mp4"' in text_of(run, tmp_path / "home/margit/r.html")


def test_a_lost_run_with_no_video_gets_a_full_report(tmp_path):
    run = generate(tmp_path, name="lost", seed=1, minutes=2, outcome="lost", video=None)
    text = text_of(run, tmp_path / "lost.html")
    assert "No dragon kill" in text and "badge failed" in text and "<video" not in text
    for section in ("checks", "timeline", "time", "findings", "route", "inventory", "models"):
        assert f'<section id="{section}"' in text
    assert "No video at lost/" in text and "Likewise: " in text and str(tmp_path) not in text


def test_a_kill_that_was_not_verified_is_not_stated_as_a_fact(tmp_path):
    run = write_run(tmp_path / "run", [*step(1, 1, "hit"), (5, "milestone", {"name": "kill_dragon"})])
    for policy in ("speedrun", "none"):
        assert "By its journal, it killed the dragon" in text_of(run, tmp_path / "r.md", policy=policy)


def test_a_ladder_shows_its_tiers_and_counts_no_loss_twice(tmp_path):
    run = open_run(generate_ladder(tmp_path))
    text = text_of(run, tmp_path / "ladder.html")
    assert "Climbed to tier 8 of 8" in text and '<section id="ladder"' in text and "--policy ladder" in text
    found = losses(Facts(summary(run), Scrubber(run)))
    assert len(found) == 3 and [round(loss.seconds) for loss in found].count(2160) == 1
    assert all(loss.seconds < 600 for loss in found[1:])


@pytest.mark.parametrize("events", [[], [(0, "heartbeat", {})], step(1, 0, "look", seconds=0)])
def test_a_run_of_no_length_gets_a_report(tmp_path, events):
    assert "No split was logged" in text_of(write_run(tmp_path / "run", events), tmp_path / "r.html")


def test_every_corpus_journal_gets_a_report(shared, tmp_path):
    journals = sorted((shared / "corpus/journals").iterdir())
    text = text_of(journals, tmp_path / "corpus.md", jobs=1)
    assert "unreadable" not in text and len(list((tmp_path / "corpus-runs").iterdir())) == len(journals)


def test_markdown_keeps_journal_text_as_text(tmp_path):
    text = text_of(saying(tmp_path / "run", f"a|b @someone [x](y) {MARKUP}"), tmp_path / "r.md")
    assert "挖掘钻石" in text and "@someone" not in text
    assert not re.search(r"(?<!\\)(<img|</script|\[x\]|\$\\|a\|b)", text)
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1


def test_the_same_run_gives_the_same_page(filmed, filmed_page):
    assert text_of(filmed, filmed_page.with_name("again.html")) == filmed_page.read_text(encoding="utf-8")


def test_workers_write_the_same_campaign(tmp_path):
    runs = [write_run(tmp_path / folder / "run", step(1, 1, "look")) for folder in "ab"]
    alone, shared = (text_of(runs, tmp_path / str(jobs) / "all.md", jobs=jobs) for jobs in (1, 2))
    assert alone == shared and "(all-runs/run.md)" in alone and "(all-runs/run-2.md)" in alone


def test_a_report_replaces_a_report_but_no_file_of_the_run(tmp_path):
    run = write_run(tmp_path / "run", step(1, 1, "look"))
    (run / "notes.md").write_text("mine")
    with pytest.raises(UserError, match="file of the run"):
        report(run, run / "notes.md")
    assert (run / "notes.md").read_text() == "mine"
    assert text_of(run, run / "report.md") == text_of(run, run / "report.md")


@pytest.mark.parametrize(
    ("name", "options", "remedy"),
    [
        ("r.pdf", {}, r"\.html or \.md"),
        ("r.md", {"embed_video": True}, "leave out --embed-video"),
        ("r.html", {"embed_video": True}, "--video"),
        ("r.html", {"video": "absent.mp4"}, "--video"),
        ("r.md", {"world": "absent"}, "--world"),
        ("r.md", {"policy": "absent"}, "speedrun"),
    ],
)
def test_bad_options_name_a_remedy_and_write_nothing(tmp_path, name, options, remedy):
    with pytest.raises(UserError, match=remedy):
        report(write_run(tmp_path / "run", step(1, 1, "look")), tmp_path / "out" / name, **options)
    assert not (tmp_path / "out").exists()


def test_the_command_exits_0_whatever_the_verdict(cli, filmed, tmp_path):
    done = cli("report", filmed, "-o", tmp_path / "r.md")
    assert (done.returncode, done.stderr) == (0, "")
    assert ": failed" in (tmp_path / "r.md").read_text(encoding="utf-8")
    missing = cli("report", tmp_path / "absent", "-o", tmp_path / "r.md")
    assert missing.returncode == 2 and "No run at" in missing.stderr


def test_a_run_shows_safely_in_a_notebook(tmp_path):
    html = run_html(open_run(saying(tmp_path / "<i>run", MARKUP, version=f"<img {PRIVATE['ip']}")))
    assert "&lt;i&gt;run" in html and "Loop" in html and "mathjax_ignore" in html
    assert not re.search("<img|<script|<style|203.0", html)

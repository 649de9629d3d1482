import shutil

import pytest
from playwright.sync_api import expect

from enderproof.verify.publish.report import report
from tests.reports.conftest import STAND_IN
from tests.reports.journals import MARKUP, saying, step, write_run

SHOWING = "document.querySelector('video:not([hidden])')"


def video_time(page):
    """Which file is showing and where, once it has a picture."""
    page.wait_for_function(f"() => {SHOWING}.readyState >= 2 && !{SHOWING}.seeking")
    index, seconds = page.evaluate(
        f"[[...document.querySelectorAll('video')].indexOf({SHOWING}), {SHOWING}.currentTime]"
    )
    return index, pytest.approx(seconds, abs=0.01)


def test_a_finding_a_split_and_a_step_each_seek_the_video(visit, filmed_page):
    page = visit(filmed_page)
    page.click(".finding")
    assert video_time(page) == (1, 13)
    expect(page.locator("#moment")).to_contain_text("No path")
    page.click(".split:has-text('Obsidian')")
    assert video_time(page) == (0, 10)
    page.click("#steps tr:has-text('walk 3')")
    assert video_time(page) == (0, 5)
    for words in ("weather 3", "Rest before step 3", "80%"):
        expect(page.locator("#moment")).to_contain_text(words)
    expect(page.locator("#moment .chosen")).to_contain_text("walk 3")
    page.click("#next")
    assert video_time(page) == (0, 7)


def test_a_moment_off_camera_is_said_to_be(visit, filmed_page):
    page = visit(filmed_page)
    page.click(".split:has-text('Nether')")
    assert video_time(page) == (1, 0)
    expect(page.locator("#unfilmed")).to_be_visible()
    expect(page.locator("#now")).to_have_text("At 0:25.0")


def test_playing_moves_the_playhead_and_the_step_into_the_next_file(visit, filmed_page):
    page = visit(filmed_page)
    page.click(".split:has-text('Obsidian')")
    before = page.locator("#playhead").bounding_box()["x"]
    page.evaluate(f"{SHOWING}.currentTime = 19.3; {SHOWING}.play()")
    page.wait_for_function("() => document.querySelectorAll('video')[1].currentTime > 1.2", timeout=60_000)
    page.evaluate(f"{SHOWING}.pause()")
    t = 30 + video_time(page)[1].expected
    expect(page.locator("#moment .chosen")).to_contain_text(f"walk {int((t + 1) // 2)}")
    assert page.locator("#playhead").bounding_box()["x"] > before + 100


def test_a_click_on_the_zoomed_timeline_goes_to_the_time_under_it(visit, filmed_page):
    page = visit(filmed_page)
    page.click(".finding")
    page.click("#closer")
    width = page.locator("#lanes").bounding_box()["width"]
    assert width == pytest.approx(2 * page.locator("#scroller").bounding_box()["width"], abs=2)
    page.click("#lanes", position={"x": width * 50 / 80, "y": 20})
    index, seconds = video_time(page)
    assert (index, seconds.expected) == (1, pytest.approx(20, abs=0.2))


def test_the_stand_in_says_what_happened_on_its_first_screen_and_a_check_seeks(visit, tmp_path):
    shutil.copytree(STAND_IN.parents[1] / "server", tmp_path / "server")
    run = shutil.copytree(STAND_IN, tmp_path / "runs" / STAND_IN.name)
    page = visit(report(run, tmp_path / "report.html"))
    for words in (
        "Verified",
        "Synthetic",
        "Killed the dragon at 8:25.1",
        "8:43.3",
        "Entered the End",
        "Waiting",
    ):
        expect(page.locator("header")).to_contain_text(words)
    expect(page.locator("#largest li")).to_have_count(3)
    expect(page.locator("nav")).to_be_in_viewport()
    for section in ("time", "route", "inventory", "fight", "models"):
        expect(page.locator(f"#{section} svg").first).to_be_visible()
    page.click(".groups details:has(#check-dragon-health) summary")
    page.click("#check-dragon-health")
    assert video_time(page)[1].expected == pytest.approx(505.1, abs=0.06)


def test_an_embedded_video_plays_with_the_run_gone(visit, filmed, tmp_path):
    run = shutil.copytree(filmed, tmp_path / "run")
    path = report(run, tmp_path / "alone.html", embed_video=True, policy=None)
    shutil.rmtree(run)
    page = visit(path)
    page.click(".finding")
    assert video_time(page) == (1, 13)


def test_a_page_parted_from_its_video_asks_for_the_file(visit, filmed, filmed_page, tmp_path):
    shutil.copy(filmed_page, tmp_path / "moved.html")
    page = visit(tmp_path / "moved.html")
    expect(page.locator("#missing")).to_be_visible()
    page.set_input_files("#missing input", filmed / "full-playthrough.mp4")
    page.click(".split:has-text('Obsidian')")
    assert video_time(page) == (0, 10)
    page.faults[:] = [fault for fault in page.faults if "ERR_FILE_NOT_FOUND" not in fault]


def test_journal_text_shows_as_text(visit, tmp_path):
    run = saying(tmp_path / "<i>$x$ 跑", MARKUP, actor="<u>$a$ 甲", version=MARKUP)
    page = visit(report(run, tmp_path / "report.html"))
    page.click(".finding")
    expect(page.locator("h1")).to_have_text("<i>$x$ 跑")
    for place in ("#moment", "#steps", "#models table", "#casualties"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    expect(page.locator("#findings")).to_contain_text("</script><img")
    expect(page.locator("#time svg").first).to_contain_text("</script><img")
    assert page.evaluate("[window.broken, document.querySelectorAll('img, u, h1 i').length]") == [None, 0]


def test_on_a_phone_nothing_overflows_and_the_video_rises_on_request(visit, filmed_page):
    page = visit(filmed_page, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#rail")).to_be_hidden()
    page.click(".finding")
    expect(page.locator("video:visible")).to_be_in_viewport()
    page.click("#dismiss")
    expect(page.locator("#rail")).to_be_hidden()


def test_charts_are_light_on_a_dark_screen_and_dark_on_paper(visit, filmed_page):
    page = visit(filmed_page, color_scheme="dark")
    label = page.locator("#inventory text", has_text="dirt")
    expect(label).to_have_css("fill", "rgb(230, 233, 238)")
    page.emulate_media(media="print")
    expect(label).to_have_css("fill", "rgb(28, 33, 40)")
    expect(page.locator("#rail")).to_be_hidden()


def test_forty_thousand_events_make_a_small_page(visit, tmp_path):
    events = [event for n in range(1, 21_001) for event in step(n, 2 * n, f"walk {n}", outcome=f"Went {n}")]
    events += step(21_001, 42_002, "read", outcome="long " * 600_000)
    path = report(write_run(tmp_path / "long", events), tmp_path / "long.html", policy=None)
    assert path.stat().st_size < 6e6
    page = visit(path)
    assert page.evaluate("document.querySelectorAll('*').length") < 5000
    expect(page.locator("#steps")).to_contain_text("one step in 3")
    page.fill("#search", "walk 20998")
    page.click("#steps tr")
    expect(page.locator("#moment")).to_contain_text("Went 20998")


def test_the_27_hour_team_has_four_lanes_in_under_10_mb(visit, team, tmp_path):
    path = report(team, tmp_path / "team.html", policy="team")
    assert path.stat().st_size < 10e6
    page = visit(path)
    expect(page.locator(".names b")).to_have_text(["alpha", "beta", "delta", "gamma"])
    expect(page.locator("#team")).to_contain_text("Server restarts")
    expect(page.locator("#casualties .facts")).to_contain_text("605")
    page.click("#findings .more")
    finding = page.locator(".finding", has_text="False claim")
    finding.click()
    expect(page.locator("#actor")).to_have_value(finding.get_attribute("data-actor"))
    for _ in range(3):
        page.click("#closer")
    expect(page.locator("#lanes .close")).to_be_visible()
    expect(page.locator("#playhead")).to_be_in_viewport()


def test_without_a_clock_a_finding_leads_to_its_step(visit, shared, tmp_path):
    page = visit(report(shared / "corpus/journals/mindcraft-histories", tmp_path / "untimed.html"))
    expect(page.locator("header")).to_contain_text("no clock")
    page.click(".finding:has-text('goToPlayer')")
    expect(page.locator("#moment")).to_contain_text("goToPlayer")


def test_a_night_between_sittings_takes_little_of_the_timeline(visit, tmp_path):
    events = [event for n in range(1, 41) for event in step(n, 2 * n + 50_000 * (n > 20), f"walk {n}")]
    page = visit(report(write_run(tmp_path / "run", events), tmp_path / "nights.html", policy=None))
    page.click("#lanes", position={"x": page.locator("#lanes").bounding_box()["width"] * 0.76, "y": 20})
    expect(page.locator("#moment .chosen")).to_contain_text("walk 3")
    assert page.locator("#now").inner_text().startswith("At 13:54:")


def test_a_campaign_sorts_and_links_to_each_run(visit, tmp_path):
    for name, steps, splits in (("b", 100, 2), ("a #1", 9, 1), ("c", 20, 0)):
        events = [event for n in range(1, steps + 1) for event in step(n, 2 * n, "dig", n % 2 == 0)]
        events += [(5 + i, "milestone", {"name": ("enter_nether", "enter_end")[i]}) for i in range(splits)]
        write_run(tmp_path / "runs" / name, events)
    (tmp_path / "runs/broken").mkdir()
    (tmp_path / "runs/broken/run-config.json").write_text("{}")
    page = visit(report(tmp_path / "runs", tmp_path / "all.html"))
    names = page.locator("#runs td:first-child")
    page.click("th button:text-is('Steps')")
    expect(names).to_have_text(["a #1", "c", "b", "broken"])
    page.click("th button:text-is('Steps')")
    expect(names).to_have_text(["b", "c", "a #1", "broken"])
    expect(page.locator("#funnel text", has_text=" of ")).to_have_text(["2 of 3", "1 of 3"])
    expect(page.locator("#failures li", has_text="dig")).to_contain_text("3 runs")
    page.click("#runs a:text('a #1')")
    expect(page.locator("h1")).to_have_text("a #1")
    page.click("text=All runs")
    expect(page.locator("h1")).to_have_text("4 runs")

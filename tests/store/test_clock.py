"""Time never runs backwards, restarts are told from late writes, and copies count once."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enderproof.analysis.errors import UserError
from enderproof.analysis.store.run import as_run, open_run

NOON = 1_790_000_000.125


def acts(stamps, base=0):
    return [{"t": base + stamp, "action": f"act{n}"} for n, stamp in enumerate(stamps)]


def times(run):
    return [row.t for row in run.rows("SELECT t FROM events ORDER BY file, line")]


def faults(run):
    return run.rows("SELECT line, kind FROM clock_faults ORDER BY line")


def restarts(run):
    return run.value("SELECT max(session) FROM events")


def test_a_clock_that_restarts_from_zero_carries_on(journal):
    run = open_run(journal(acts([0, 10, 20, 30, 0, 10, 20, 2, 12])))
    assert times(run) == [0, 10, 20, 30, 30, 40, 50, 52, 62]
    assert (faults(run), restarts(run)) == ([(5, "restart"), (8, "restart")], 2)


@pytest.mark.parametrize("base", [0, NOON])
def test_a_late_write_is_not_a_restart(journal, base):
    run = open_run(journal(acts([0, 10, 20, 30, 15, 40, 50], base)))
    assert times(run) == [0, 10, 20, 30, 30, 40, 50]
    assert (faults(run), restarts(run)) == ([(5, "late")], 0)


def test_a_block_of_late_writes_moves_nothing_else(journal):
    run = open_run(journal(acts([*range(10), *range(20, 100), *range(10, 20), *range(100, 110)], NOON)))
    assert (times(run)[-1], faults(run)) == (109, [(91, "late")])


def test_a_clock_that_is_set_back_keeps_its_durations(journal):
    run = open_run(journal(acts([*range(100), *range(70, 170)], NOON)))
    assert times(run) == [*range(100), *range(99, 199)]
    assert (faults(run), restarts(run)) == ([(101, "step")], 0)
    assert run.value("SELECT epoch(wall) FROM events WHERE line = 101") == NOON + 70


def test_one_stamp_far_ahead_does_not_stretch_the_run(journal):
    run = open_run(journal(acts([0, 1, 2, 86400, *range(4, 12)], NOON)))
    assert (run.end_s, faults(run)) == (11, [(4, "early")])


def test_ticks_become_seconds(journal):
    run = open_run(journal([{"tick": tick, "action": "mine"} for tick in (0, 20, 60, 200)]))
    assert (times(run), run.origin_wall) == ([0, 1, 3, 10], None)


def test_a_journal_written_newest_first_is_ordered_by_its_stamps(journal):
    run = open_run(journal(acts(range(50, 0, -1), NOON)))
    assert (run.end_s, run.value("SELECT line FROM steps WHERE n = 1")) == (49, 50)


def test_actors_written_one_after_the_other_keep_their_times(journal):
    run = open_run(journal([record | {"agent": name} for name in "ab" for record in acts(range(20), NOON)]))
    assert (run.end_s, faults(run)) == (19, [])


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.integers(-40, 25)), min_size=2, max_size=60), st.booleans()
)
def test_time_never_runs_backwards_within_an_actor(tmp_path_factory, moves, absolute):
    folder = tmp_path_factory.mktemp("clock")
    (folder / "d.toml").write_text('time = "t"\ntime_unit = "s"\nactor = "who"\n[[steps]]\naction = "n"')
    stamps, now = [], 0
    for actor, move in moves:
        now = max(now + move, 0)
        stamps += [(actor, now + step) for step in range(3)]
    base = NOON if absolute else 0
    lines = (f'{{"t": {base + t}, "who": "{who}", "n": {n}}}\n' for n, (who, t) in enumerate(stamps))
    (folder / "log.jsonl").write_text("".join(lines))
    run = as_run(folder / "log.jsonl", folder / "d.toml")
    gaps = "SELECT t - lag(t) OVER (PARTITION BY actor ORDER BY line) AS gap FROM events"
    assert run.value(f"SELECT min(gap) FROM ({gaps})") >= 0
    assert run.value("SELECT count(*) FROM events") == len(stamps)


@pytest.mark.parametrize(
    ("base", "window"),
    [(base, window) for base in (0, NOON, int(NOON)) for window in (slice(10, 30), slice(5, 12))]
    + [(NOON, slice(0, 30)), (int(NOON), slice(0, 30))],
)
def test_a_window_appended_twice_counts_once(journal, base, window):
    records = acts(range(50), base)
    run = open_run(journal(records[:30] + records[window] + records[30:]))
    assert (times(run), faults(run), restarts(run)) == (list(range(50)), [], 0)
    assert run.one("SELECT line, first_line FROM duplicates ORDER BY line") == (31, window.start + 1)


@pytest.mark.parametrize("base", [0, NOON, int(NOON)])
def test_overlapping_files_count_once(journal, base):
    records = acts(range(50), base)
    journal(records[:30], "part-9.jsonl")
    run = open_run(journal(records[20:], "part-10.jsonl").parent)
    assert (sorted(times(run)), run.actors, restarts(run)) == (list(range(50)), ["agent"], 0)


def test_equal_records_in_one_second_of_a_coarse_clock_are_distinct(journal):
    run = open_run(journal([{"t": int(NOON) + n // 2, "action": "mine"} for n in range(10)]))
    assert len(times(run)) == 10


def test_a_restart_that_begins_like_the_first_session_is_not_a_copy(journal):
    first = acts(range(10))
    run = open_run(journal(first + first[:4] + [{"t": n, "action": "other"} for n in range(4, 15)]))
    assert (len(times(run)), restarts(run)) == (25, 1)


def test_sessions_that_are_alike_in_every_byte_are_restarts(journal):
    run = open_run(journal(acts(range(0, 60, 10)) * 3))
    assert (len(times(run)), restarts(run)) == (18, 2)


def test_the_origin_can_be_chosen():
    path = "fixtures/runs/nether-final-08"
    recording, action = as_run(path), as_run(path, origin="action")
    assert (recording.origin, action.origin) == ("recording", "action")
    assert action.value("SELECT min(t) FROM steps") == 0
    assert action.start_s == pytest.approx(-recording.value("SELECT min(t) FROM steps"))
    with pytest.raises(UserError, match="Choose one of: recording, spawn"):
        as_run(path, origin="noon")

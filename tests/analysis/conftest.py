import json
from itertools import count
from random import Random

import pytest

from enderproof.analysis.store.run import as_run
from fixtures.episodes import formats
from fixtures.episodes.script import Script


@pytest.fixture
def script():
    return Script(Random(0))


@pytest.fixture
def play(tmp_path):
    """Opens a script's moves as a run."""
    names = count()
    return lambda script, format="enderproof": as_run(
        formats.write(tmp_path / f"r{next(names)}", script.moves, format)
    )


@pytest.fixture(scope="session")
def journal(tmp_path_factory):
    """Writes `(t, type, keys)` events in our format, sorted by time, and returns the run's folder."""

    def write(*events):
        folder = tmp_path_factory.mktemp("run")
        records = (
            {"seq": seq, "time": formats.stamp(t), "mono": t, "actor": "agent", "type": type, **keys}
            for seq, (t, type, keys) in enumerate(sorted(events, key=lambda event: event[0]), 1)
        )
        (folder / "events.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return folder

    return write

"""A long journal is stored differently, and must read the same."""

import json
import subprocess
import sys

import pytest

from enderproof.analysis import open_run
from enderproof.analysis.store import database, scan
from enderproof.analysis.store.run import as_run
from enderproof.analysis.store.tables import TABLES
from enderproof.verify import verify

RUN = "fixtures/runs/nether-final-08"


def test_tables_in_a_file_equal_those_in_memory(monkeypatch):
    held = open_run(RUN)
    monkeypatch.setattr(database, "_WILL_SPILL", 0)
    monkeypatch.setattr(scan, "_WORTH_MOVING", 0)
    with as_run(RUN) as filed:
        assert (filed.database.scratch / "tables.db").exists()
        assert verify(filed, hashes=False).to_dict() == verify(held, hashes=False).to_dict()
        for table in TABLES:
            assert filed.sql(f"FROM {table} ORDER BY ALL").equals(held.sql(f"FROM {table} ORDER BY ALL"))
    assert not filed.database.scratch.exists()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("batch", [4096, 5003])
def test_lines_keep_their_numbers_across_batches(journal, monkeypatch, end, batch):
    monkeypatch.setattr(scan, "_BATCH_BYTES", (batch, batch))
    sample = {"time": "2026-01-01T00:00:00.5Z", "type": "position_sample"}
    lines = [json.dumps(sample | {"position": {"x": n}, "pad": "p" * (n * n % 3001)}) for n in range(1, 400)]
    run = as_run(journal(end.join(lines).encode(), "events.jsonl"), "astra-jev")
    assert run.rows("SELECT line, x FROM samples ORDER BY line") == [(n, n) for n in range(1, 400)]


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a limit on the size of files")
def test_a_full_temporary_folder_is_named():
    program = f"""
import resource, signal
from enderproof.analysis import UserError, open_run
from enderproof.analysis.store import database
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5))
database._WILL_SPILL = 0
run = open_run({RUN!r})
try:
    run.derive("many", "FROM range(3000000)")
except UserError as error:
    print(error)
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "is full. Free some space, or set TMPDIR." in said.stdout, said.stderr

"""Input past a limit is refused quickly, in little memory."""

import gzip
import json
import resource
import shutil

import pytest

CAP_BYTES = 2 * 2**30
CAP_S = 120


@pytest.fixture(scope="module")
def bomb():
    """Three megabytes that unpack to three gigabytes, which is more than the cap."""
    return gzip.compress(bytes(2**26)) * 48


@pytest.fixture
def capped(cli):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))

    return lambda *args: cli(*args, preexec_fn=cap, timeout=CAP_S, env={"ENDERPROOF_THREADS": "2"})


def test_a_journal_that_unpacks_without_end(tmp_path, bomb, capped):
    (tmp_path / "events.jsonl.gz").write_bytes(bomb)
    done = capped("summary", tmp_path)
    assert (done.returncode, "Unpack it first" in done.stderr) == (2, True)


def test_a_line_without_end(tmp_path, capped):
    journal = shutil.copy("tests/manual/stored/run-1/events.jsonl", tmp_path)
    with (tmp_path / "events.jsonl").open("ab") as file:
        file.truncate(2**29)
    told = json.loads(capped("summary", journal, "--json").stdout)
    assert (told["steps"], told["rejected"][0]["reason"]) == (3, "longer than 32 MiB")


@pytest.mark.parametrize("name", ["nether-final-08/level.dat", "logs/2026-09-20-1.log.gz"])
def test_a_save_or_log_that_unpacks_without_end(tmp_path, bomb, capped, name):
    server = shutil.copytree("fixtures/server", tmp_path / "server")
    (server / name).write_bytes(bomb)
    done = capped("world", server)
    assert "MiB" in done.stdout + done.stderr and "Traceback" not in done.stderr

"""How a command ends when nobody reads all of its output."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

RUN = "fixtures/runs/nether-final-08"


def unread(*args):
    """The exit code of a command whose output goes to a pipe that is already closed."""
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        command = [Path(sys.executable).with_name("enderproof"), *args]
        return subprocess.run(command, stdout=pipe, stderr=pipe, timeout=50).returncode


@pytest.mark.parametrize("form", ["--json", "--verbose"])
@pytest.mark.parametrize(("accepted", "code"), [("synthetic", 0), ("recorded", 1)])
def test_a_closed_pipe_changes_no_verdict(tmp_path, form, accepted, code):
    policy = tmp_path / "policy.toml"
    policy.write_text(f'skip = ["video-content"]\n[limits.provenance]\naccept = ["{accepted}"]')
    assert unread("verify", RUN, form, "--policy", policy, "--junit", tmp_path / "junit.xml") == code
    assert (tmp_path / "junit.xml").exists()


def test_an_error_that_nobody_reads_is_no_failed_run():
    assert unread("verify", "nowhere") == 2


def test_a_query_stops_when_its_reader_leaves():
    assert unread("sql", "FROM range(10000000000)", RUN, "--csv") == 0


def test_version(cli):
    assert cli("--version").stdout == f"enderproof {version('enderproof')}\n"

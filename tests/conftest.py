"""Fixtures that every test folder shares."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real journals, worlds, logs and video beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("The corpus is not in ../shared")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs `enderproof ARGS` as a user would, and returns the finished process."""

    def run(*args, env=None, **options):
        outside_ci = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
        return subprocess.run(
            [Path(sys.executable).with_name("enderproof"), *map(str, args)],
            capture_output=True,
            encoding="utf-8",
            env=outside_ci | (env or {}),
            **options,
        )

    return run


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("In CI a skipped test is a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

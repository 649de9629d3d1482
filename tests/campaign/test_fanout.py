"""Many runs give the same verdicts in one process, on several cores and on a cluster."""

import json
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest
from distributed import Client

from enderproof.analysis.campaign.fanout import fan_out
from enderproof.analysis.errors import AssumptionWarning, UserError
from fixtures.astra.generate import generate

BIN = Path(sys.executable).parent


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_errors_and_warnings_come_back_in_order(jobs):
    def invert(number):
        warnings.warn(f"assumed {number}", AssumptionWarning, stacklevel=1)
        return 1 / number

    with pytest.warns(AssumptionWarning) as notices:
        first, broken, last = fan_out(invert, [1, 0, 4], jobs)
    assert (first, type(broken), last) == (1, ZeroDivisionError, 0.25)
    assert [str(notice.message) for notice in notices] == ["assumed 1", "assumed 0", "assumed 4"]


def test_a_run_that_kills_its_worker_costs_only_itself():
    results = list(fan_out(lambda number: os._exit(1) if number == 2 else number, range(5), jobs=2))
    assert results[:2] + results[3:] == [0, 1, 3, 4]
    assert isinstance(results[2], UserError)


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback."""
    card = tmp_path / "scheduler.json"
    common = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        card,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    commands = [["scheduler", "--port", "0"], *[["worker", "--no-nanny", "--nthreads", "1"]] * 2]
    processes = [
        subprocess.Popen([BIN / "dask", *command, *common], cwd=tmp_path, stderr=subprocess.DEVNULL)
        for command in commands
    ]
    try:
        with Client(scheduler_file=str(card), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_verdicts(tmp_path, cli, cluster):
    client, workers = cluster
    outcomes = ["won", "lost", "won", "unfinished"]
    runs = [
        generate(tmp_path / str(n), name=f"run{n}", seed=n, outcome=outcome, video="blank")
        for n, outcome in enumerate(outcomes)
    ]
    (runs[2] / "events.jsonl").write_bytes(b"\0" * 1000)
    policy = tmp_path / "policy.toml"
    policy.write_text('extends = "speedrun"\nskip = ["video-content"]\n')
    arguments = [*runs, *runs, "--policy", policy, "--json"]
    local = cli("verify", *arguments, "--jobs", 2)

    remote = subprocess.Popen(
        [BIN / "verify", *arguments, "--cluster", client.scheduler.address], stdout=subprocess.PIPE, text=True
    )
    while remote.poll() is None and not all(client.processing().values()):
        time.sleep(0.02)
    assert remote.poll() is None
    workers[0].kill()
    output, _ = remote.communicate(timeout=300)

    assert (output, remote.returncode) == (local.stdout, local.returncode)
    verdicts = [json.loads(line)["verdict"] for line in output.splitlines()]
    assert [verdict == "verified" for verdict in verdicts] == [True, False, False, False] * 2
    assert len(client.nthreads()) == 1

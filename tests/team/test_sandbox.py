import json
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from enderproof.agent.team.calls import CALLS
from enderproof.agent.team.sandbox import process
from enderproof.agent.team.sandbox.process import CallFailed, Kept, run_program

NOTHING = Kept()


def run(code, kept=NOTHING, seconds=30, serve=lambda name, args, left: args):
    return run_program(code, kept, seconds, ["bot.echo"], serve, threading.Event())


def test_a_program_prints_calls_and_keeps_things_for_the_next():
    first = run("""
        helpers.double = async n => 2 * (await bot.echo(n))[0]
        Object.assign(helpers, { greet (name) { return `안녕 ${name}` } })
        state.best = { n: await helpers.double(4) }
        console.log('best', state.best)
        return 7 // the last line
    """)
    assert (first.output, first.result, first.error) == ('best {"n":8}\n', "7", None)
    second = run("return helpers.greet(await helpers.double(state.best.n))", first.kept)
    assert second.result == "안녕 16"


def test_errors_come_back_with_their_line():
    def refuse(name, args, left):
        raise CallFailed("too far")

    assert run("\nnull.x").error.endswith("(line 2)")
    assert run("if (").error.startswith("SyntaxError")
    assert "bot.echo: too far" in run("await bot.echo()", serve=refuse).error
    assert "not JSON" in run("state.self = state").error


@pytest.mark.parametrize(
    "runaway",
    [
        "while (true) {}",
        "await bot.echo(); while (true) {}",
        "for (;;) await null",
        "await new Promise(() => {})",
    ],
)
def test_a_runaway_is_stopped_and_its_output_and_state_are_kept(runaway):
    ran = run(f"console.log('began'); state.n = 1; {runaway}", seconds=1)
    assert (ran.timed_out, ran.output, ran.kept.state) == (True, "began\n", {"n": 1})
    assert not [child for child in psutil.Process().children() if "host.js" in " ".join(child.cmdline())]


def test_nothing_is_served_after_the_limit():
    served = []

    def slow(name, args, left):
        served.append(args)
        time.sleep(left)

    assert run("bot.echo(1); bot.echo(2); await bot.echo(3)", seconds=1, serve=slow).timed_out
    assert served == [[1]]


@pytest.mark.parametrize(
    "greedy",
    [
        "const all = []; for (;;) all.push(Array(1e6).fill(1.5))",
        "state.big = 'x'.repeat(1e6)",
        "for (;;) await bot.echo()",
    ],
)
def test_passing_a_limit_costs_the_program_alone(greedy):
    ran = run(greedy, seconds=120)
    assert "passed a limit" in ran.error
    assert ran.kept is None


@pytest.mark.parametrize(
    "code",
    [
        "return require('fs').readFileSync(PATH, 'utf8')",
        "return (await import('node:fs')).readFileSync(PATH, 'utf8')",
        "return require('child_process').execSync('echo mine')",
        "return process.env",
        "return fetch.name",
        "return new Uint8Array(8)",
        "return bot.echo.constructor('return 1')()",
    ],
)
def test_a_program_has_no_modules_files_or_processes(tmp_path, code):
    (tmp_path / "mine").write_text("mine")
    ran = run(code.replace("PATH", json.dumps(str(tmp_path / "mine"))))
    assert ran.error
    assert ran.result is None


def test_the_process_itself_is_refused_files_and_children_and_has_no_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "not-a-real-key")
    (tmp_path / "mine").write_text("mine")
    script = """
        const [fs, path] = [require('fs'), process.argv[1]]
        const attempts = [
          () => fs.readFileSync(path),
          () => fs.writeFileSync(path, 'changed'),
          () => require('child_process').execFileSync(process.execPath, ['--version']),
          () => new (require('worker_threads').Worker)('', { eval: true })
        ]
        const codes = attempts.map(attempt => { try { attempt() } catch (error) { return error.code } })
        console.log(JSON.stringify([codes, process.env]))
    """
    answer, _ = process.start("-e", script, tmp_path / "mine").communicate()
    assert json.loads(answer) == [["ERR_ACCESS_DENIED"] * 4, {}]
    assert (tmp_path / "mine").read_text() == "mine"


def test_a_runaway_does_not_outlive_a_killed_run():
    code = """
import threading
from enderproof.agent.team.sandbox.process import Kept, run_program
serve = lambda *_: print(flush=True)
run_program("await a.b(); while (true) {}", Kept(), 3, ["a.b"], serve, threading.Event())
"""
    with psutil.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        [sandbox] = parent.children()
        time.sleep(0.2)
        os.kill(parent.pid, signal.SIGKILL)
    alive = psutil.wait_procs([sandbox], timeout=8)[1]
    assert not alive or sandbox.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("call", "args"),
    [
        ("bot.travel", []),
        ("bot.travel", [{"x": 1, "y": None, "z": 1}]),
        ("bot.travel", [{"x": 1e300, "y": 1, "z": 1}]),
        ("bot.mine", [[]]),
        ("bot.craft", ["stick", 0.5]),
        ("bot.store", [{"x": 1, "y": 1, "z": 1}, {"__proto__": 1}]),
        ("bot.find", ["stone", 1, 9999]),
        ("team.chat", ["x" * 300]),
        ("team.done", [1]),
    ],
)
def test_bad_arguments_never_reach_the_bot(call, args):
    with pytest.raises(CallFailed):
        CALLS[call].bind(args)

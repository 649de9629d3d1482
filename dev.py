"""Runs a command in the project's own environment, which it makes on first use. It needs only Python.

python dev.py verify fixtures/runs/nether-final-08
python dev.py test [pytest arguments]
python dev.py lint
python dev.py bench [benchmark arguments]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
BIN = HOME / ("Scripts" if os.name == "nt" else "bin")
PACKAGES = ("analysis", "capture", "verify", "agent", "cli")


def run(program, *args, cwd=ROOT):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"}
    return subprocess.call([str(BIN / program), *args], cwd=cwd, env=environment)


def install(extras):
    """An editable install links each file, so it is made again when files come or go."""
    files = sorted(
        str(path) for name in PACKAGES for path in (ROOT / name).rglob("*.*") if path.suffix != ".pyc"
    )
    settings = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    state = hashlib.sha256(repr((files, settings)).encode()).hexdigest()
    stamp = HOME / "installed.txt"
    installed = stamp.read_text().split() if stamp.exists() else []
    if {state, *extras} <= set(installed):
        return
    print("Installing enderproof into .venv", file=sys.stderr)
    if not (HOME / "pyvenv.cfg").exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    target = f".[{','.join(extras)}]" if extras else "."
    options = ("-q", "-c", "constraints.txt", "--config-settings", "editable_mode=strict")
    if run("python", "-m", "pip", "install", "--disable-pip-version-check", *options, "-e", target):
        sys.exit("The install failed; see pip's message above.")
    stamp.write_text(" ".join({state, *extras, *(installed if state in installed else ())}))


def test(args):
    """Tests that play or record in real time run last, with the machine to themselves."""
    if args:
        return run("pytest", *args)
    return max(run("pytest", "-q", "-n", "auto", "-m", "not realtime"), run("pytest", "-q", "-m", "realtime"))


def lint():
    checks = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
    return max(run(*check) for check in checks)


def main(command="", *args):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("enderproof needs Python 3.11 or later.")
    if not command:
        sys.exit(__doc__)
    needs = {"test": ["test"], "lint": ["test", "lint"], "bench": ["test"], "python": ["test"]}
    install(needs.get(command, ["live"] if {"play", "arena", "record"} & {command, *args[:1]} else []))
    if command in ("test", "lint"):
        return test(args) if command == "test" else lint()
    if command == "bench":
        return run("python", "-m", "benchmarks", *args)
    program = [command] if command in ("enderproof", "python") else ["enderproof", command]
    return run(*program, *args, cwd=None)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

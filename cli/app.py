"""The two entry points, and how every command ends."""

import gc
import os
import pkgutil
import signal
import sys
import traceback
import warnings
from importlib import import_module

import typer

from enderproof.analysis.errors import AssumptionWarning, UserError
from enderproof.analysis.text import plain
from enderproof.cli import commands, options
from enderproof.cli.views.pipe import steady_output

HELP = "Did a Minecraft agent's run happen as claimed, and where did the time go?"


def build(names: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    for name in names:
        app.command(name)(import_module(f"{commands.__name__}.{name}").command)
    return app


def command_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def main() -> None:
    names = command_names()
    app = build([name for name in names if [name] == sys.argv[1:2]] or names)
    app.callback(help=HELP, no_args_is_help=True)(_root)
    _run(app)


def verify() -> None:
    _run(build(["verify"]))


def _root(version: options.Version = False) -> None:
    """Makes each command a subcommand, even when only one is loaded."""


def _run(app: typer.Typer) -> None:
    # Nothing here multiplies matrices, and starting BLAS's threads is half of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and rows make many objects and few cycles.
    gc.set_threshold(10_000)
    # A query's thread should not wait long for another that is running Python.
    sys.setswitchinterval(0.0005)
    warnings.simplefilter("always", AssumptionWarning)
    warnings.showwarning = lambda message, *_, **__: _complain(message)
    steady_output()
    # Leave by the ordinary way, which removes temporary folders and half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app()
    except (UserError, OSError) as error:
        _complain(error)
        sys.exit(2)
    except Exception:
        # Python's own exit code would be 1, which means that a run failed.
        _complain(f"{traceback.format_exc()}This is a fault in enderproof. Please report it.")
        sys.exit(2)
    finally:
        # Or Python would search every object for cycles on its way out.
        gc.freeze()


def _complain(message: object) -> None:
    for line in str(message).split("\n"):
        print(f"enderproof: {plain(line)}", file=sys.stderr)

"""Small tools for code that queries a run."""

from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

if TYPE_CHECKING:
    from enderproof.analysis.store.run import Run

T = TypeVar("T")


@cache
def query(module_file: str, name: str) -> str:
    """The text of `name`.sql, beside the module."""
    return (Path(module_file).parent / f"{name}.sql").read_text(encoding="utf-8")


def cached(function: Callable[["Run"], T]) -> Callable[["Run"], T]:
    """Works `function(run)` out once for each open run."""

    @wraps(function)
    def once(run: "Run") -> T:
        with run.database.lock(function):
            if function not in run.memory:
                run.memory[function] = function(run)
        return cast(T, run.memory[function])

    return once


def literal(value: object) -> str:
    """A value as SQL, for views and table functions, which cannot take bound parameters."""
    if value is None:
        return "NULL"
    if isinstance(value, bool | int | float):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    text = str(value).replace("\0", "").encode(errors="replace").decode()
    return "'" + text.replace("'", "''") + "'"

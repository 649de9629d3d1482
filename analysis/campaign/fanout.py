"""One function over many runs: in this process, on this machine's cores, or on a Dask cluster."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from enderproof.analysis.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_WORKERS = 6
"""Starting workers costs about as much as this many short runs."""
_CONNECT_S = 10


def fan_out(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    cluster: str | None = None,
) -> Iterator[Result | Exception]:
    """Each item's result, or the exception that it raised, in order."""
    listed = list(items)
    if jobs is not None and (jobs < 1 or cluster):
        raise UserError("--jobs takes a number from 1, and does not go with --cluster. Give one of them.")
    attempt = partial(_attempt, function)
    workers = min(len(listed), jobs or (cores() if len(listed) >= _WORTH_WORKERS else 1))
    if cluster:
        outcomes = _on_cluster(attempt, listed, cluster)
    else:
        outcomes = _on_cores(attempt, listed, workers) if workers > 1 else map(attempt, listed)
    for result, notices in _with_progress(outcomes, len(listed)):
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        yield result


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _attempt(function: Callable[[Item], Result], item: Item) -> tuple[Any, list[Any]]:
    with warnings.catch_warnings(record=True) as caught:
        try:
            result: Any = function(item)
        except Exception as error:
            result = error
    return result, [notice.message for notice in caught]


def _on_cores(attempt: Callable[[Item], Any], items: Sequence[Item], workers: int) -> Iterator[Any]:
    # loky's workers do not import the caller's script again, and take functions defined in a notebook.
    from loky import ProcessPoolExecutor
    from loky.process_executor import BrokenProcessPool

    share = {"ENDERPROOF_THREADS": str(max(cores() // workers, 1))}
    done, alone = 0, False
    while done < len(items):
        batch = items[done : done + 1] if alone else items[done:]
        pool = ProcessPoolExecutor(1 if alone else workers, env=share)
        try:
            for future in [pool.submit(attempt, item) for item in batch]:
                yield future.result()
                done += 1
            alone = False
        except BrokenProcessPool:
            # Any of the runs under way may have killed the pool, so the first is tried by itself.
            if alone:
                yield UserError("The worker died on this run. Try it alone to see why."), []
                done += 1
            alone = not alone
        finally:
            pool.shutdown(kill_workers=True)


def _on_cluster(attempt: Callable[[Item], Any], items: Sequence[Item], address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError("--cluster needs Dask. Install enderproof with its `cluster` extra.") from error
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}. Start one, or use --jobs N.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=3 * _CONNECT_S)
        except TimeoutError as error:
            raise UserError(
                f"The scheduler at {address} has no workers. Start some with `dask worker`."
            ) from error
        for future in [client.submit(partial(attempt, item), pure=False) for item in items]:
            try:
                yield future.result()
            except Exception as error:
                yield (
                    UserError(
                        f"The cluster lost this run ({type(error).__name__}). Try it alone to see why."
                    ),
                    [],
                )


def _with_progress(outcomes: Iterator[Any], total: int) -> Iterator[Any]:
    if not sys.stderr.isatty():
        yield from outcomes
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "Runs", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    screen, shared = Console(stderr=True), sys.stdout.isatty()
    with Progress(*columns, console=screen, transient=True, redirect_stdout=shared) as progress:
        yield from progress.track(outcomes, total)

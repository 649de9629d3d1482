"""The progress of a render."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from enderproof.cli.views.terminal import console


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, float], None]]:
    """On standard error, and only at a terminal."""
    screen = console(stderr=True)
    columns = label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=screen, transient=True, refresh_per_second=4, disable=not screen.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)
        told = 0.0

        def tell(done: float, total: float) -> None:
            nonlocal told
            if done - told >= total / 200 or done == total:
                bar.update(task, completed=(told := done), total=total)

        yield tell

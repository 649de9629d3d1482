"""The long-run sections of a summary."""

from typing import Any

from rich.console import Console


def show(console: Console, sections: dict[str, Any]) -> None:
    for name in sections:
        console.print(name)

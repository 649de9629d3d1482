"""The tables as polars frames, for one run or for many."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from enderproof.analysis.errors import BadQuery
from enderproof.analysis.store.tables import TABLES

if TYPE_CHECKING:
    import polars as pl


class _TableFrame:
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.__doc__ = TABLES[name].doc

    def __get__(self, frames: "Frames | None", owner: type) -> "pl.DataFrame":
        return frames.table(self.name) if frames is not None else self  # type: ignore[return-value]


class Frames(ABC):
    events = _TableFrame()
    steps = _TableFrame()
    results = _TableFrame()
    samples = _TableFrame()
    turns = _TableFrame()
    model_calls = _TableFrame()
    chat = _TableFrame()
    deaths = _TableFrame()
    milestones = _TableFrame()
    dragon = _TableFrame()
    recordings = _TableFrame()
    programs = _TableFrame()
    marks = _TableFrame()
    sessions = _TableFrame()
    rejected = _TableFrame()
    duplicates = _TableFrame()
    clock_faults = _TableFrame()

    @abstractmethod
    def frame(self, sql: str, **params: Any) -> "pl.DataFrame": ...

    def table(self, name: str) -> "pl.DataFrame":
        """A whole table in time order, checked against its schema."""
        from enderproof.analysis.store.contracts import validate

        if name not in TABLES:
            raise BadQuery(f"No table {name}. Choose one of: {', '.join(TABLES)}.")
        return validate(name, self.frame(f"FROM {name}").sort("run", "t", "file", "line"))

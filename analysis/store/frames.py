"""The tables as users get them, of one run or of many: polars frames and guarded SQL."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from enderproof.analysis.errors import BadQuery
from enderproof.analysis.store.database import Database
from enderproof.analysis.store.tables import TABLES
from enderproof.analysis.text import distinct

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

    database: Database

    @abstractmethod
    def _ready(self, sql: str) -> str:
        """Makes the tables that a query names, and gives the query back."""

    def _ready_for_user(self, sql: str) -> str:
        return self._ready(sql)

    def frame(self, sql: str, **params: Any) -> "pl.DataFrame":
        return self.database.frame(self._ready(sql), **params)

    def sql(self, query: str, seconds: float | None = None) -> "pl.DataFrame":
        """One SELECT over the tables. It cannot reach files, and is stopped after `seconds`."""
        with self.database.untrusted(self._ready_for_user(query), seconds):
            return self.database.frame(query)

    @contextmanager
    def streamed(
        self, query: str, seconds: float | None = None
    ) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
        """As `sql`, but gives the column names and plain rows as they come."""
        with self.database.untrusted(self._ready_for_user(query), seconds):
            result = self.database.execute(query)
            names = distinct(column[0] for column in result.description)
            try:
                yield names, chain.from_iterable(iter(lambda: result.fetchmany(2048), []))
            finally:
                result.abort()

    def guarded(self, query: str, limit: int | None = None) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self.streamed(query) as (names, rows):
            return names, list(islice(rows, limit))

    def table(self, name: str) -> "pl.DataFrame":
        """A whole table in time order, checked against its schema."""
        from enderproof.analysis.store.contracts import validate

        if name not in TABLES:
            raise BadQuery(f"No table {name}. Choose one of: {', '.join(TABLES)}.")
        return validate(name, self.frame(f"FROM {name}").sort("run", "t", "file", "line"))

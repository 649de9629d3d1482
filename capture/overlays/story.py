"""What holds for a whole run, as one actor saw it. Each part is worked out when a layer first asks."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from enderproof.analysis.charts import palette
from enderproof.analysis.charts.words import spoken
from enderproof.analysis.dialects.dialect import Dialect
from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run, as_run
from enderproof.analysis.text import plain
from enderproof.analysis.timing.splits import Split, splits
from enderproof.analysis.timing.stages import changes
from enderproof.capture.overlays.feed import Feed

T = TypeVar("T")

NOTICE_S = 5.0
"""How long a passing event stays on screen."""


class Series(Generic[T]):
    """A few things in order of time."""

    def __init__(self, timed: Iterable[tuple[float | None, T]]) -> None:
        pairs = sorted(((t, item) for t, item in timed if t is not None), key=lambda pair: pair[0])
        self.times, self.items = [t for t, _ in pairs], [item for _, item in pairs]

    def __iter__(self) -> Iterator[tuple[float, T]]:
        return zip(self.times, self.items, strict=True)

    def __len__(self) -> int:
        return len(self.times)


class Episode(NamedTuple):
    """A finding or a death. `lost_s` is the time that it wasted, for the kinds that waste it."""

    kind: str
    start: float
    end: float
    message: str
    lost_s: float | None = None

    @property
    def colour(self) -> str:
        return palette.FINDINGS.get("death_chain" if self.kind == "death" else self.kind, palette.INCIDENT)


class Story:
    def __init__(self, run: Run, actor: str | None = None, against: Run | None = None) -> None:
        for one in (run, against):
            if one and not one.timed:
                raise UserError(
                    f"{one.name} has no clock, so nothing places it in time. Use a timed journal."
                )
        if actor is not None and actor not in run.actors:
            raise UserError(f"{run.name} has no actor {actor}. Pass one of: {', '.join(run.actors)}.")
        if actor is None and len(run.actors) > 1:
            actor = run.value(query(__file__, "sql/filmed"))
        self.run, self.against, self.actor = run, against, actor or next(iter(run.actors), "agent")
        self._scrub = Scrubber(run).text
        self._feeds: dict[str, Feed] = {}

    def safe(self, text: str) -> str:
        """Journal text as one line, without keys or home folders. Call it before changing the text."""
        return " ".join(plain(self._scrub(text)).split())

    def spoken(self, name: str) -> str:
        """`iron_ingot` as `Iron ingot`."""
        return spoken(self.safe(name))

    def feed(self, sql: str) -> Feed:
        if sql not in self._feeds:
            self._feeds[sql] = Feed(self.run, sql, self.actor)
        return self._feeds[sql]

    @cached_property
    def stages(self) -> Series[str]:
        return self._changes("stage")

    @cached_property
    def dimensions(self) -> Series[str]:
        return self._changes("dimension")

    @cached_property
    def colours(self) -> dict[str, str]:
        """Of each stage, as in the report."""
        return palette.series(self.stages.items)

    @cached_property
    def splits(self) -> Series[Split]:
        return Series((split.t, split) for split in splits(self.run))

    @cached_property
    def rival_splits(self) -> dict[str, float]:
        found = splits(self.against) if self.against else []
        return {split.name: split.t for split in found if split.t is not None}

    @cached_property
    def won_s(self) -> float | None:
        won: float | None = self.run.value("SELECT min(t) FROM milestones WHERE name = 'credits'")
        return won

    @cached_property
    def models(self) -> dict[str, str | None]:
        """The first model to answer in each role, the planner first."""
        rows = self.run.rows(
            "SELECT coalesce(role, 'model') AS role, arg_min(model, t) AS model FROM model_calls "
            "WHERE actor = $actor AND t IS NOT NULL GROUP BY 1 ORDER BY 1",
            actor=self.actor,
        )
        return dict(sorted(rows, key=lambda row: (row.role != "planner", row.role != "controller")))

    @cached_property
    def deaths(self) -> list[Episode]:
        rows = self.run.rows(
            "FROM deaths WHERE actor = $actor AND t IS NOT NULL ORDER BY t", actor=self.actor
        )
        return [Episode("death", row.t, row.t, row.message or row.cause or "") for row in rows]

    @cached_property
    def episodes(self) -> Series[Episode]:
        """This actor's deaths and findings, and the findings about no one actor."""
        from enderproof.analysis.overview.findings import findings

        others, found = set(self.run.actors) - {self.actor}, list(self.deaths)
        for one in findings(self.run):
            if one.start_s is not None and one.actor not in others:
                end = one.details.get("end_s") or one.start_s + (one.seconds or 0)
                lost = one.seconds if one.kind in palette.FINDINGS else None
                found.append(Episode(one.kind, one.start_s, end, one.message, lost))
        return Series((episode.start, episode) for episode in found)

    @cached_property
    def dragon(self) -> Series[float]:
        """Its health, at each change."""
        from enderproof.analysis.forensics.endgame.fight import fight

        return Series((row["t"], row["health"]) for row in (fight(self.run) or {}).get("health", ()))

    @cached_property
    def blasts(self) -> Series[float | None]:
        """The damage of each."""
        rows: Any = self.run.rows("SELECT t, value FROM marks WHERE kind = 'blast' ORDER BY file, line")
        return Series(rows)

    def _changes(self, what: str) -> Series[str]:
        return Series(
            (row.t, row.name) for row in changes(self.run) if (row.what, row.actor) == (what, self.actor)
        )


def open_story(
    run: Run | StrPath,
    actor: str | None,
    against: Run | StrPath | None,
    dialect: StrPath | Dialect | None,
    origin: str | None,
) -> Story:
    """A run to race against is read as the run itself is, unless it is already open."""
    opened = as_run(run, dialect, origin)
    rival = against if against is None or isinstance(against, Run) else as_run(against, dialect, origin)
    return Story(opened, actor, rival)

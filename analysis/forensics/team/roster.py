"""Who is on the team, and what they said."""

from typing import Any

from enderproof.analysis.forensics.state.history import Series
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run


@cached
def agents(run: Run) -> list[str]:
    return [row.actor for row in run.rows(query(__file__, "roster"))]


@cached
def _names(run: Run) -> dict[str, str]:
    players = {str(player).lower(): actor for actor, player in (run.claims.players or {}).items()}
    return players | {actor.lower(): actor for actor in agents(run)}


def agent_named(run: Run, name: str | None) -> str | None:
    """The actor behind an actor's or a player's name."""
    return _names(run).get((name or "").lower())


@cached
def messages(run: Run) -> list[Any]:
    """Chat and notes in order, with the speaker as `actor`."""
    rows = run.rows(
        "SELECT coalesce(speaker, actor) AS actor, t, file, line, coalesce(channel, 'chat') AS channel, text "
        "FROM chat WHERE channel IS DISTINCT FROM 'server' AND t IS NOT NULL AND text IS NOT NULL "
        "ORDER BY t, file, line"
    )
    return [row._replace(actor=agent_named(run, row.actor) or row.actor) for row in rows]


@cached
def sayings(run: Run) -> Series:
    return Series(messages(run))

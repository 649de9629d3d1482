"""Proven blocks, and the model's attempts at them."""

from dataclasses import dataclass, field
from typing import Any

from enderproof.analysis.forensics.ladder.happenings import happenings
from enderproof.analysis.store.queries import cached, query
from enderproof.analysis.store.run import Run

PARTS = ("model_request", "model_reply", "escalation")


@dataclass
class Attempt:
    """A request, its reply and its `escalation`, or whichever of them were logged."""

    parts: dict[str, Any]
    reached: int | None
    """The highest tier reached by then."""
    block: "Block | None" = None

    @property
    def first(self) -> Any:
        return next(iter(self.parts.values()))

    def logged(self, key: str) -> Any:
        values = (getattr(self.parts[kind], key) for kind in reversed(PARTS) if kind in self.parts)
        return next((value for value in values if value is not None), None)

    @property
    def outcome(self) -> str | None:
        return self.parts["escalation"].text if "escalation" in self.parts else None

    @property
    def premature(self) -> bool:
        tier = self.logged("tier")
        return tier is not None and self.reached is not None and tier > self.reached

    def includes(self, event: Any) -> bool:
        if event.kind in self.parts:
            return False
        pairs = ((self.logged(key), getattr(event, key)) for key in ("call", "tier", "attempt"))
        return all(None in pair or pair[0] == pair[1] for pair in pairs)


@dataclass
class Block:
    first: Any
    attempts: list[Attempt] = field(default_factory=list)
    last: Any = None
    outcome: str | None = None
    """`resolved`, `plan_resumed` or `completed`; None while it is open."""


@dataclass
class Escalations:
    blocks: list[Block] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)


@cached
def escalations(run: Run) -> Escalations:
    found = Escalations()
    planned = {(row.file, row.line): row.plan_line for row in run.rows(query(__file__, "planned"))}
    for events in happenings(run).values():
        replay = _Replay(found, planned)
        for event in events:
            replay.take(event)
    return found


class _Replay:
    def __init__(self, found: Escalations, planned: dict[tuple[str, int], int]) -> None:
        self.found, self.planned = found, planned
        self.open: dict[int | None, Block] = {}
        self.calls: dict[str, Attempt] = {}
        self.latest: Attempt | None = None
        self.reached: int | None = None
        self.current: int | None = None
        self.announced = False
        """Whether the journal says when a tier is done. If not, moving up shows it."""

    def take(self, event: Any) -> None:
        if event.kind in ("tier", "step") and event.tier is not None:
            self.reached = max(self.reached or 0, event.tier)
            self.current, self.announced = event.tier, self.announced or event.kind == "tier"
            for tier in [tier for tier in self.open if not self.announced and (tier or 0) < event.tier]:
                self._close(tier, event, "completed")
        if event.kind == "blocked":
            self._block(event if event.tier is not None else event._replace(tier=self.current))
        elif event.kind in PARTS:
            self._attempt(event)
        elif event.kind == "plan_resumed":
            for tier in list(self.open):
                self._close(tier, event, "plan_resumed")
        elif event.kind == "tier" and event.text == "completed":
            self._close(event.tier, event, "completed")

    def _block(self, event: Any) -> None:
        block = self.open.get(event.tier)
        # Saying "blocked" again earns no new attempts unless the plan has had a turn since the last.
        if block and block.attempts and self.planned.get((event.file, event.line), 0) > block.last.line:
            self._close(event.tier, block.last, "plan_resumed")
        if event.tier not in self.open:
            self.open[event.tier] = Block(event, last=event)
            self.found.blocks.append(self.open[event.tier])

    def _attempt(self, event: Any) -> None:
        attempt = self.calls.get(event.call) or self.latest
        if attempt is None or not attempt.includes(event):
            attempt = Attempt({}, self.reached)
            self.found.attempts.append(attempt)
            fitting = [
                block for tier, block in self.open.items() if event.tier == tier or None in (tier, event.tier)
            ]
            if fitting:
                attempt.block = fitting[-1]
                attempt.block.attempts.append(attempt)
        attempt.parts[event.kind] = event
        self.latest = attempt
        if event.call is not None:
            self.calls[event.call] = attempt
        if attempt.block and attempt.block.outcome is None:
            attempt.block.last = event
            if attempt.outcome == "resolved":
                self._close(attempt.block.first.tier, event, "resolved")

    def _close(self, tier: int | None, event: Any, outcome: str) -> None:
        if block := self.open.pop(tier, None):
            block.last, block.outcome = event, outcome

"""What each reply used, and the cap on what a run may spend."""

import math
import threading
from dataclasses import dataclass
from typing import Any, Self

from enderproof.agent.models.errors import OverBudget
from enderproof.analysis.files import StrPath
from enderproof.analysis.models.prices import Prices, as_prices
from enderproof.capture.journal.writer import Journal


@dataclass(frozen=True)
class Usage:
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None

    @classmethod
    def of(cls, reply: Any) -> Self:
        """Chat replies count `prompt` and `completion` tokens; decisions count `input` and `output`."""

        def first(*paths: str) -> Any:
            return next((found for path in paths if (found := _figure(reply, path)) is not None), None)

        return cls(
            first("prompt_tokens", "input_tokens"),
            first("prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens"),
            first("completion_tokens", "output_tokens"),
            first("cost"),
        )


def _figure(reply: Any, path: str) -> float | None:
    for key in ("usage", *path.split(".")):
        reply = reply.get(key) if isinstance(reply, dict) else None
    return reply if type(reply) in (int, float) and 0 <= reply < math.inf else None


class Budget:
    """One cap for every model and agent of a run. A resumed run counts what it spent before.

    The price of a call is known only from its reply, so calls under way can take the total past the cap.
    `prices` serves for endpoints whose replies count tokens and name no cost.
    """

    def __init__(
        self, journal: Journal, cap_usd: float | None = None, prices: StrPath | Prices | None = None
    ) -> None:
        self.cap_usd, self._prices = cap_usd, as_prices(prices)
        earlier = journal.history("model_reply")
        self.spent_usd = math.fsum(
            self._cost(one["model"], Usage.of(one.get("reply"))) or 0 for one in earlier
        )
        self._unpriced: str | None = None
        self._turn = threading.Lock()

    def charge(self, model: str, usage: Usage, *, paid: bool) -> None:
        with self._turn:
            if (cost := self._cost(model, usage)) is not None:
                self.spent_usd += cost
            elif paid:
                self._unpriced = model

    def require_room(self, *, paid: bool) -> None:
        if self.cap_usd is None:
            return
        if self.spent_usd >= self.cap_usd and (paid or self.spent_usd):
            raise OverBudget(
                f"The run has spent ${self.spent_usd:.4f} and reached its cap of ${self.cap_usd:g}. "
                "Raise the spending cap to go on."
            )
        if self._unpriced:
            raise OverBudget(
                f"{self._unpriced} reports no cost, so the spending cap cannot hold. "
                "Give its prices, or play without a cap."
            )

    def _cost(self, model: str, usage: Usage) -> float | None:
        if usage.cost_usd is not None:
            return usage.cost_usd
        return self._prices.cost(model, usage.input_tokens, usage.cached_tokens, usage.output_tokens)

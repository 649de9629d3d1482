"""A check: one decorated function, or one query that returns the violating rows.

    @check("fair-play", needs=[world])
    def few_deaths(case: Case, *, max_deaths: int = 3) -> Outcome:
        '''The first paragraph says what passes. The rest explains the limits.'''

The function's name is the id (`few-deaths`). Its keyword-only parameters are the limits that a policy may
set, under `[limits.few-deaths]`.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from enderproof.analysis.errors import UserError
from enderproof.verify.case import Case, Unavailable, Witness
from enderproof.verify.outcome import Outcome, Status, skipped, unproven
from enderproof.verify.policies.policy import BadPolicy


@dataclass(frozen=True)
class Check:
    id: str
    group: str
    doc: str
    function: Callable[..., Outcome]
    needs: tuple[Witness[Any], ...] = ()
    replaces: tuple[str, ...] = ()
    """Its names in the Astra/JEV verifier."""

    @property
    def limits(self) -> dict[str, inspect.Parameter]:
        parameters = inspect.signature(self.function).parameters
        return {name: one for name, one in parameters.items() if one.kind is one.KEYWORD_ONLY}

    def __call__(self, case: Case) -> Outcome:
        """A check that breaks is unproven, so that the others still run. Only a broken policy raises."""
        try:
            for witness in self.needs:
                witness(case)
            outcome = self.function(case, **case.policy.limits.get(self.id, {}))
            if outcome.status is Status.PASS and not outcome.examined:
                return unproven(f"Nothing to examine ({outcome.message})")
        except Unavailable as error:
            return unproven(str(error)) if case.requires(error.witness) else skipped(str(error))
        except BadPolicy:
            raise
        except UserError as error:
            return unproven(str(error))
        except Exception as error:
            return unproven(f"The check broke: {type(error).__name__}: {error}", broke=True)
        return outcome


def check(
    group: str = "custom", *, needs: Iterable[Witness[Any]] = (), replaces: Iterable[str] = ()
) -> Callable[[Callable[..., Outcome]], Check]:
    """Makes a function a check. `needs` lists the witnesses that it cannot do without."""

    def make(function: Callable[..., Outcome]) -> Check:
        name, doc = function.__name__.replace("_", "-"), inspect.getdoc(function) or ""
        return Check(name, group, doc, function, tuple(needs), tuple(replaces))

    return make

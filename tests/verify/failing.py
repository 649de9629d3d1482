"""`@fails("check-id")` marks a test in which that check fails, and holds the test to it."""

from functools import wraps
from unittest.mock import patch

from enderproof.verify.checks.check import Check
from enderproof.verify.outcome import Status


def fails(*ids):
    """Each run of the test must see one of these checks fail, in this process."""

    def decorate(test):
        @wraps(test)
        def watched(*args, **kwargs):
            seen, evaluate = set(), Check.__call__

            def spy(check, case):
                outcome = evaluate(check, case)
                if outcome.status is Status.FAIL:
                    seen.add(check.id)
                return outcome

            with patch.object(Check, "__call__", spy):
                test(*args, **kwargs)
            assert seen & set(ids), f"None of {ids} failed"

        return watched

    return decorate

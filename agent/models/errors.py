"""How a call to a model ends without an answer."""

from enderproof.analysis.errors import UserError


class BadEndpoint(UserError):
    """The address or the key cannot be used."""


class ModelError(UserError):
    """No answer came. `call` is the id of the last request, if one was sent."""

    call: str | None = None


class NoReply(ModelError):
    """Every attempt timed out or met an error that may pass. A later call may succeed."""


class InvalidReply(ModelError):
    """The model answered, but not in the form that was asked for. A later call may succeed."""


class Cancelled(ModelError):
    """The run stopped while the call was waiting."""


class ModelStop(ModelError):
    """No later call can succeed, so the run should end."""


class Refused(ModelStop):
    """The endpoint rejects the key, the model or the request."""


class OutOfCredit(ModelStop):
    """The account cannot pay."""


class OverBudget(ModelStop):
    """The run has reached its spending cap, or cannot tell what it has spent."""

"""Errors that a user can mend. Each message names the cause and the remedy."""


class UserError(Exception):
    """The command could not run. The command line prints the message and exits 2."""


class NoRun(UserError):
    """The path is missing, or holds no journal."""


class BadDialect(UserError):
    """A dialect cannot be read, or does not fit the journal."""


class BadQuery(UserError):
    """A query is wrong, refused or too slow."""


class OverLimit(UserError):
    """An input is past a stated limit."""


class OutsideRun(UserError):
    """A path named inside a run leads out of it."""


class AssumptionWarning(UserWarning):
    """Something had to be assumed to read the input. The command line prints it on standard error."""

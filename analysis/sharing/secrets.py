"""What counts as a secret, for the journal writer as for reports and exports."""

import os
import re

REDACTED = "[redacted]"

SECRET_VARIABLE = re.compile(
    r"(?:^|_)(?:API)?(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(?:_\d+)?$", re.I
)
SECRET_FIELD = (
    r"api[-_]?key|pass(?:word|wd)|secret(?:[-_]?(?:access[-_]?)?key)?"
    r"|(?:access|refresh|auth|api|client|session)[-_]?token|authorization"
)
"""How the name of a field that holds one ends, in any case."""
KEY_PREFIX = (
    r"sk-|[sr]k_live_|gsk_|xai-|hf_|r8_|pplx-|nvapi-|AIza|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|eyJ"
)
KEY_SHAPE = rf"(?:{KEY_PREFIX})[A-Za-z0-9_-]{{16,}}(?:\.[A-Za-z0-9_-]{{8,}})*|AKIA[A-Z0-9]{{16}}"
"""Keys that their issuers mark, and JSON web tokens. It must begin a word: `task-…` is no key."""

# Placeholders and weak passwords, such as `none` or `minecraft`, also occur in honest evidence.
ORDINARY = re.compile(r".{0,7}|[a-z_]{0,11}|-?\d+")


def environment_secrets() -> list[str]:
    """The values of the environment variables that are named like keys."""
    values = (value.strip() for name, value in os.environ.items() if SECRET_VARIABLE.search(name))
    return [value for value in values if not ORDINARY.fullmatch(value)]

"""Output for programs."""

import json
from typing import Any


def print_json(value: Any) -> None:
    """One object on one line, in ASCII: it survives any locale, and steers no terminal or CI runner."""
    print(json.dumps(value, allow_nan=False, default=str).replace("##[", "#\\u0023["))

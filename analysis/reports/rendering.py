"""The templates, and how journal text stays text in them."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from enderproof.analysis.charts import palette
from enderproof.analysis.charts.words import dollars, spoken
from enderproof.analysis.text import clock, counted, plain

SIGNATURE = "<!-- Written by enderproof report -->"
"""Near the top of every report, so that one is known from a file of the run's own."""
LONGEST_TEXT = 600

_FOLDER = Path(__file__).with_name("templates")
# An underscore inside a word is no emphasis. A dollar sign would begin mathematics on GitHub.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|$~&#]|(?<![^\W_])_|_(?![^\W_])")


def render(template: str, **context: Any) -> str:
    """`template` ends in `.html` or `.md`."""
    return _environment(template.endswith(".html")).get_template(f"{template}.j2").render(context)


@cache
def _environment(html: bool) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=html,
        finalize=_text if html else _markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        clock=clock, spoken=spoken, dollars=dollars, counted=counted, plain=plain, prose=_prose, data=_data
    )
    environment.globals.update(palette=palette, asset=_asset, signature=Markup(SIGNATURE))
    return environment


def _text(value: Any) -> Any:
    return plain(value, LONGEST_TEXT) if type(value) is str else value


def _markdown(value: Any) -> Any:
    if type(value) is not str:
        return value
    # A name after `@` would notify whoever has it.
    return _MARKDOWN.sub(r"\\\g<0>", plain(value, LONGEST_TEXT // 2)).replace("@", "@&#8203;")


def _prose(message: str) -> Markup:
    """A message, with what it has between backticks set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(plain(message, LONGEST_TEXT)))))


def _data(value: Any) -> Markup:
    """JSON that cannot end its script element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Markup(text.replace("<", "\\u003c"))


def _asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))

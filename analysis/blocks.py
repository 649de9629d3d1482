"""Short tables of text, which the terminal and notebooks both show."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from enderproof.analysis.text import plain


class Block(NamedTuple):
    """A title, a table whose `right` columns hold figures, and notes. None in a cell is unknown."""

    title: str
    headers: tuple[str, ...] = ()
    rows: tuple[tuple[object, ...], ...] = ()
    right: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def without(self, header: str, condition: bool) -> "Block":
        if not condition:
            return self
        i = self.headers.index(header)
        rows = tuple(row[:i] + row[i + 1 :] for row in self.rows)
        return self._replace(headers=self.headers[:i] + self.headers[i + 1 :], rows=rows)


def more(total: int, shown: int) -> tuple[str, ...]:
    """The notes of a block that leaves rows out."""
    return (f"And {total - shown:,} more; --json lists them.",) if total > shown else ()


def html_tables(blocks: Iterable[Block]) -> str:
    return "".join(map(_html_table, blocks))


def _html_table(block: Block) -> str:
    def cells(tag: str, values: tuple[object, ...]) -> str:
        sides = ("right" if header in block.right else "left" for header in block.headers)
        texts = (_html("unknown" if value is None else value) for value in values)
        row = "".join(
            f'<{tag} style="text-align:{side}">{text}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )
        return f"<tr>{row}</tr>"

    body = "".join(cells("td", row) for row in block.rows)
    table = f"<table><thead>{cells('th', block.headers)}</thead><tbody>{body}</tbody></table>" if body else ""
    notes = "".join(f"<p>{_html(note)}</p>" for note in block.notes)
    # Jupyter would otherwise typeset the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore"><h4>{_html(block.title)}</h4>{table}{notes}</div>'


def _html(value: object) -> str:
    return escape(plain(value, 400))

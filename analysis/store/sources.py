"""Journal files as DuckDB can scan them: one JSON record a line, with the original's line numbers."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from enderproof.analysis.dialects.dialect import DOCUMENT, Dialect
from enderproof.analysis.dialects.fields import lookup, parse_path
from enderproof.analysis.errors import NoRun, OverLimit
from enderproof.analysis.files import DOCUMENT_LIMIT

LINE_LIMIT = 32 * 2**20
INFLATION_LIMIT = 500
DAMAGE = "\x1a"
"""Stands for bytes that are not text. JSON forbids it, so the line is rejected, never half read."""

_CHUNK = 2**22
_ESCAPE = re.compile(r"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)")

codecs.register_error("enderproof-damage", lambda error: (DAMAGE, cast(UnicodeDecodeError, error).end))


class Source(NamedTuple):
    name: str
    """Relative to the run folder."""
    path: Path
    scanned: Path
    kind: str
    """`lines`, `document` or `log`."""
    longest: int = 0


def prepare(
    folder: Path, paths: list[Path], logs: list[Path], dialect: Dialect, scratch: Path
) -> list[Source]:
    sources: list[Source] = []
    for path in paths:
        source = Source(path.relative_to(folder).as_posix(), path, path.absolute(), "lines")
        copy = scratch / f"{len(sources)}.jsonl"
        if (document := read_document(path)) is not None:
            lines = list(map(json.dumps, entries(document, dialect.records)))
            if any(DOCUMENT in rule.on for rule in dialect.rules):
                lines.append(json.dumps({DOCUMENT: document}))
            source = _write(source._replace(kind="document"), copy, (f"{line}\n" for line in lines))
        elif _compressed(path) or re.search(r"[*?\[\\]|\.(gz|zst)$", str(source.scanned)):
            source = cleaned(source, copy)
        sources.append(source)
    if logs:
        sources += _logs(folder, logs, scratch)
    return sources


def cleaned(source: Source, copy: Path) -> Source:
    """A copy in UTF-8 with one kind of line end, in which a damaged line is still one line."""
    return _write(source, copy, chunks(source.path))


def chunks(path: Path) -> Iterator[str]:
    """The file's text in runs of whole lines. A line past the limit is replaced by a note."""
    pending: list[str] = []
    size = 0
    for text in _decoded(path):
        head, newline, rest = (text if "\n" in text else text.replace("\r", "\n")).partition("\n")
        size += len(head)
        pending = [f"{DAMAGE}longer than {LINE_LIMIT >> 20} MiB"] if size > LINE_LIMIT else [*pending, head]
        if newline:
            whole, last_newline, tail = rest.rpartition("\n")
            yield "".join([*pending, newline, whole, last_newline])
            pending, size = [tail], len(tail)
    if size:
        yield "".join([*pending, "\n"])


def read_document(path: Path) -> Any:
    """The file's value, if it is one JSON document rather than a record a line."""
    text = _decoded(path)
    head = next(text, "").lstrip()
    if re.search(r"\.(jsonl|ndjson)\b", path.name, re.I) and not re.match(r"[\[{]\s*\n|\[\s*\{", head):
        return None
    if not head.startswith(("[", "{")) or re.match(r"\{[^\n]*\}\s*\n\s*\S|\[[^\n]*\]\s*\n\s*\[", head):
        return None
    parts, size = [head], len(head)
    for part in text:
        parts.append(part)
        if (size := size + len(part)) > DOCUMENT_LIMIT:
            raise OverLimit(
                f"{path.name} is a JSON document over {DOCUMENT_LIMIT >> 20} MiB. Save it as JSONL."
            )
    return _parse_document("".join(parts))


def entries(document: Any, records: str | None) -> list[Any]:
    found = lookup(document, parse_path(records)) if records else document
    return found if isinstance(found, list) else [document]


def _parse_document(text: str) -> Any:
    """A list cut short keeps its whole entries; the remainder becomes one entry that is then rejected."""
    decoder, at = json.JSONDecoder(), 0
    values: list[Any] = []
    try:
        return decoder.decode(text)
    except RecursionError:
        return None
    except ValueError:
        at = int(text.startswith("["))
    while (at := cast(re.Match[str], re.compile(r"[\s,]*").match(text, at)).end()) < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError):
            return [*values, text[at : at + 200]] if text.startswith("[") and values else None
        values.append(value)
    return values


def _compressed(path: Path) -> bool:
    with _open(path) as file:
        return file.read(2) == b"\x1f\x8b"


def _open(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise NoRun(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error


def _decoded(path: Path) -> Iterator[str]:
    limit = max(DOCUMENT_LIMIT, INFLATION_LIMIT * path.stat().st_size)
    with _open(path) as raw:
        file = cast(io.BufferedReader, gzip.GzipFile(fileobj=raw) if _compressed(path) else raw)
        block = bytearray()
        decoder = None
        ended = False
        while not ended:
            try:
                block += (data := file.read1(_CHUNK))
                ended = not data
            except (EOFError, OSError, zlib.error):
                block += f"\n{DAMAGE}the compressed file is cut or corrupt".encode()
                ended = True
            if len(block) < _CHUNK and not ended:
                continue
            if (limit := limit - len(block)) < 0:
                raise OverLimit(
                    f"{path.name} unpacks to over {INFLATION_LIMIT} times its size. Unpack it first."
                )
            wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            decoder = decoder or codecs.getincrementaldecoder("utf-16" if wide else "utf-8-sig")(
                "enderproof-damage"
            )
            yield decoder.decode(bytes(block), ended)
            block.clear()


def _write(source: Source, copy: Path, texts: Iterator[str]) -> Source:
    longest = 1
    with copy.open("wb") as file:
        for text in texts:
            text = text.replace("\r", "").replace("\x01", "\x02").replace("\n\ufeff", "\n").lstrip("\ufeff")
            if "\\ud" in text or "\\uD" in text:
                # JavaScript writes half of a cut emoji as an escape, which strict parsers refuse.
                text = _ESCAPE.sub(lambda match: "\\ufffd" if match[1] else match[0], text)
            longest = max(longest, file.write(text.encode()))
    return source._replace(scanned=copy, longest=longest)


def _logs(folder: Path, logs: list[Path], scratch: Path) -> Iterator[Source]:
    from enderproof.analysis.serverlog.records import records

    lines: dict[Path, list[str]] = {}
    for path, line, record in records(logs):
        written = lines.setdefault(path, [])
        written += ["\n"] * (line - len(written) - 1) + [json.dumps({"log": record}) + "\n"]
    for index, (path, written) in enumerate(lines.items()):
        source = Source(path.relative_to(folder).as_posix(), path, path, "log")
        yield _write(source, scratch / f"log-{index}.jsonl", iter(written))

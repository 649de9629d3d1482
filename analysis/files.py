"""Reading the small files around a journal, and writing results, without trusting either path."""

import hashlib
import json
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from enderproof.analysis.errors import OutsideRun, OverLimit, UserError

DOCUMENT_LIMIT = 256 * 2**20

StrPath = str | os.PathLike[str]


class BadFile(UserError):
    """A file is missing or is not what its name says."""


def inside(folder: Path, name: StrPath) -> Path:
    """`folder / name`, refused if it or a symbolic link on the way leads out of the folder."""
    path = folder / name
    if "\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise OutsideRun(f"{name} leads outside {folder.name}. Put the file itself in that folder.")
    return path


def read_bytes(path: Path) -> bytes:
    """A whole document, which must be a regular file under the size limit."""
    try:
        if not path.is_file():
            raise BadFile(f"No file at {path}. Check the path.")
        if path.stat().st_size > DOCUMENT_LIMIT:
            raise OverLimit(f"{path.name} is over the limit of {DOCUMENT_LIMIT >> 20} MiB for one document.")
        return path.read_bytes()
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{path.name} is not valid JSON ({error}). Restore it from its source.") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise BadFile(f"{path.name} is not UTF-8. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{path.name} is not valid TOML: {error}. Mend that line.") from error


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which becomes `target` only if the block finishes."""
    partial = target.with_name(f".{target.stem}.{os.getpid()}.partial{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        partial.replace(target)
    except OSError as error:
        raise UserError(f"Cannot write {target}: {error.strerror}. Choose another path.") from error
    finally:
        if partial.exists():
            partial.unlink()

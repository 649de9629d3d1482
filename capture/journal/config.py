"""A run's claims and source files, frozen before play begins."""

import hashlib
import json
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath, read_bytes, read_json
from enderproof.capture.journal.encoding import encode, stamp, write_document
from enderproof.capture.journal.layout import CONFIG, FORMAT, SOURCE, CannotResume
from enderproof.capture.journal.secrets import Secrets

Sources = Mapping[str, StrPath] | Iterable[StrPath] | StrPath


class SecretInSource(UserError):
    """A source file holds a key, and run folders get published."""


def read_sources(sources: Sources, secrets: Secrets) -> dict[str, bytes]:
    """Contents by name under `source/`. A folder stands for the files in it."""
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    if not isinstance(sources, Mapping):
        sources = {_name(Path(path)): path for path in sources}
    contents = {}
    for name, path in sources.items():
        for file in _files(Path(path)):
            content = read_bytes(file)
            if secrets.found_in(content.decode(errors="replace")):
                raise SecretInSource(f"{file} holds a key. Read the key from the environment instead.")
            contents[Path(name, file.relative_to(path)).as_posix()] = content
    return dict(sorted(contents.items()))


def claims(config: Mapping[str, Any], contents: dict[str, bytes], secrets: Secrets) -> dict[str, Any]:
    claimed: dict[str, Any] = json.loads(secrets.scrub(encode(config)))
    if claimed.get("seed") is not None:
        claimed["seed"] = str(claimed["seed"])
    if contents:
        claimed["source_sha256"] = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    return claimed


def freeze(folder: Path, claimed: dict[str, Any], contents: dict[str, bytes]) -> None:
    for name, content in contents.items():
        copy = folder / SOURCE / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    own = {"format": FORMAT, "run": folder.resolve().name, "created_at": stamp(time.time())}
    write_document(folder / CONFIG, own | {"source_sha256": {}} | claimed | own)


def read_frozen(folder: Path) -> dict[str, Any]:
    frozen = read_json(folder / CONFIG) if (folder / CONFIG).exists() else None
    if not isinstance(frozen, dict) or frozen.get("format") != FORMAT:
        raise CannotResume(f"{folder} holds a run that is not of format {FORMAT}. Choose another folder.")
    return frozen


def require_unchanged(folder: Path, claimed: dict[str, Any]) -> None:
    frozen = read_frozen(folder)
    for key, value in claimed.items():
        if frozen.get(key) != value:
            was = "other source files" if key == "source_sha256" else f"{key} {frozen.get(key)}, not {value}"
            raise CannotResume(
                f"{folder.name} began with {was}. Resume it as it began, or choose another name."
            )


def _name(path: Path) -> str:
    whole, here = path.resolve(), Path.cwd().resolve()
    return (
        whole.relative_to(here) if whole.is_relative_to(here) else whole.relative_to(whole.parent.parent)
    ).as_posix()


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = []
    for parent, folders, names in os.walk(path):
        folders[:] = [
            name for name in folders if name[0] != "." and name not in ("__pycache__", "node_modules", "runs")
        ]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return found

"""The manifest of file hashes that closes a run, and the comparison of a folder with it."""

import codecs
import hashlib
import os
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from enderproof.analysis.files import BadFile, inside, read_json, sha256
from enderproof.capture.journal.encoding import stamp, write_document
from enderproof.capture.journal.layout import FORMAT, MANIFEST

# File managers and interpreters leave these, and archivers drop them along with hidden files.
_LITTER = {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}
_BINARY = {".dat", ".dat_old", ".gz", ".jar", ".mca", ".mp4", ".png"}


@dataclass
class Comparison:
    """File names, relative to the run folder."""

    sealed: dict[str, str]
    changed: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    resaved: list[str] = field(default_factory=list)
    """The same text with other line ends, blank lines or a byte-order mark."""
    added: list[str] = field(default_factory=list)


def seal(folder: Path) -> None:
    files = {name: sha256(folder / name) for name in listing(folder)}
    manifest = {
        "format": FORMAT,
        "run": folder.resolve().name,
        "sealed_at": stamp(time.time()),
        "files": files,
    }
    write_document(folder / MANIFEST, manifest)


def listing(folder: Path) -> list[str]:
    """The files that a seal covers. A link that leads out of the folder is never read as evidence."""
    names, root = [], folder.resolve()
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(_kept, folders)
        paths = (Path(parent, name) for name in filter(_kept, files))
        own = (path for path in paths if path.is_file() and path.resolve().is_relative_to(root))
        names += [path.relative_to(folder).as_posix() for path in own]
    return sorted(name for name in names if name != MANIFEST)


def compare(folder: Path) -> Comparison:
    manifest = read_json(inside(folder, MANIFEST))
    sealed = manifest.get("files") if isinstance(manifest, dict) else None
    if not isinstance(sealed, dict) or not all(isinstance(digest, str) for digest in sealed.values()):
        raise BadFile(f"{MANIFEST} has no `files` that maps paths to hashes. Restore it from its source.")
    found = Comparison(sealed, added=[name for name in listing(folder) if name not in sealed])
    for name, digest in sorted(sealed.items()):
        path = inside(folder, name)
        if not path.is_file():
            found.missing.append(name)
        elif sha256(path) != digest.lower():
            (found.resaved if resaved(path, digest) else found.changed).append(name)
    return found


def resaved(path: Path, digest: str) -> bool:
    """Whether the file had this hash before Git or an editor changed its line ends, blank lines or BOM."""
    if path.suffix in _BINARY:
        return False
    as_lf, as_crlf, packed = hashlib.sha256(), hashlib.sha256(), hashlib.sha256()
    with path.open("rb") as file:
        if file.read(3) != codecs.BOM_UTF8:
            file.seek(0)
        while block := file.read(2**22) + file.readline(2**26):
            text = block.replace(b"\r\n", b"\n")
            as_lf.update(text)
            as_crlf.update(text.replace(b"\n", b"\r\n"))
            filled = re.sub(rb"\n\s*\n", b"\n", b"\n" + text + b"\n")
            packed.update(filled[1:])
    return digest.lower() in {form.hexdigest() for form in (as_lf, as_crlf, packed)}


def _kept(name: str) -> bool:
    return not name.startswith(".") and name not in _LITTER

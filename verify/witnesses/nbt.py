"""The game's binary files, read within limits."""

import gzip
import io
import zlib
from pathlib import Path
from typing import Any, TypeVar

from enderproof.analysis.errors import OverLimit
from enderproof.analysis.files import BadFile

NBT_LIMIT = 32 * 2**20
READ_LIMIT = 1_000_000
"""Reads of one file, of which a named value takes four."""

T = TypeVar("T")


class _Strict(io.BytesIO):
    """nbtlib reads zeros past the end of a file, and believes any length."""

    reads, last = 0, b""

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.reads += 1
        if len(data) != size:
            raise EOFError("it ends early")
        if self.last == b"\0" and size == 4 and int.from_bytes(data, signed=True) > 2**16:
            raise ValueError("a long list of nothing")
        if self.reads > READ_LIMIT:
            raise OverflowError
        if self.last == b"\0" and size == 4:
            self.reads += max(0, int.from_bytes(data, signed=True))
        self.last = data
        return data


def read_nbt(path: Path) -> dict[str, Any]:
    import nbtlib

    try:
        with gzip.open(path) as file:
            content = file.read(NBT_LIMIT + 1)
        if len(content) > NBT_LIMIT:
            raise OverflowError
        root: dict[str, Any] = nbtlib.File.parse(_Strict(content))
    except (OverflowError, RecursionError) as error:
        raise OverLimit(
            f"{path.name} is over the limits for a save's file: {NBT_LIMIT >> 20} MiB unpacked, "
            f"{READ_LIMIT // 4:,} values, a few hundred levels deep. Use the file that the game wrote."
        ) from error
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        spare = f"{path.name}_old" if path.with_name(f"{path.name}_old").is_file() else "a backup"
        raise BadFile(f"{path.name} is damaged ({error}). Restore it from {spare}.") from error
    return root


def pick(tree: object, kind: type[T], *keys: str) -> T | None:
    """The value under `keys` as a plain `kind`, or None if it is missing or of another type."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    if not isinstance(tree, kind):
        return None
    # nbtlib's numbers and strings print as NBT, such as `5L`.
    plain: Any = int(tree) if isinstance(tree, int) else "".join(tree) if isinstance(tree, str) else tree
    return plain  # type: ignore[no-any-return]

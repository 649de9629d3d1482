"""Output that outlives its reader, so that `verify runs/* | head` still exits with the verdict."""

import io
import sys
from typing import Any


class _Pipe(io.FileIO):
    broken = False

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            self.broken = True
            return len(data)


def steady_output() -> None:
    """From here on, what nobody reads is dropped, and a character that the locale lacks is replaced."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
            if stream is getattr(sys, f"__{name}__") and not stream.isatty():
                pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
                eager = stream.line_buffering or stream.write_through
                setattr(sys, name, io.TextIOWrapper(pipe, stream.encoding, "replace", line_buffering=eager))


def has_reader() -> bool:
    pipe = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return not (isinstance(pipe, _Pipe) and pipe.broken)

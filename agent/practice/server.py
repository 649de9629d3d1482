"""Starting and stopping the arena's process."""

import json
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Self

from enderproof.agent.node import runtime
from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath, read_bytes

MAIN = Path(__file__).parent / "plugin" / "main.js"
HOST = "127.0.0.1"
VERSION = "1.16.5"
DIFFICULTY = "easy"
DEFAULT_SEED = "1165"
DRAGON_DEATHS = ("flying", "perched")
RESOURCES = ("oak_log", "coal_ore", "iron_ore", "gold_ore", "diamond_ore", "gravel", "ancient_debris")
MORNING = 1000
STOP_S = 30


class BadArena(UserError):
    """The arena cannot start with these options, or in this folder."""


class BadSeed(UserError):
    """A seed is a signed 64-bit number."""


class Arena:
    """The practice server. It runs inside a `with` block, and saves into `folder` when the block ends.

    `dragon` says where the last blow finds the dragon; by default odd seeds say `flying`.
    `withhold` names blocks to leave out of the world. Port 0 stands for any free port.
    """

    host = HOST

    def __init__(
        self,
        folder: StrPath,
        *,
        seed: int | str | None = None,
        port: int = 0,
        dragon: str | None = None,
        withhold: Iterable[str] = (),
        time: int = MORNING,
    ) -> None:
        self.folder, self.port = Path(folder).absolute(), port
        self.seed = self._seed(None if seed is None else str(seed))
        self.withhold = sorted({withhold} if isinstance(withhold, str) else set(withhold))
        self.dragon = dragon or DRAGON_DEATHS[int(self.seed) % 2 == 0]
        self._time = time
        if self.dragon not in DRAGON_DEATHS:
            raise BadArena(f"The dragon dies {' or '.join(DRAGON_DEATHS)}, not {dragon}. Pass one of these.")
        if unknown := [name for name in self.withhold if name not in RESOURCES]:
            raise BadArena(f"The arena cannot withhold {unknown[0]}. Name one of {', '.join(RESOURCES)}.")
        if not 0 <= port < 2**16:
            raise BadArena(f"There is no port {port}. Pass one from 1 to 65535, or 0 for any.")

    def __enter__(self) -> Self:
        settings = {"seed": self.seed, "port": self.port, "dragon": self.dragon, "time": self._time}
        options = json.dumps(settings | {"folder": str(self.folder), "withhold": self.withhold})
        # In a session of its own, Ctrl-C does not stop the server under its players. It ends with its input.
        self._process = subprocess.Popen(
            [runtime.node(), MAIN, options],
            env=runtime.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        try:
            self.port = self._listening()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def wait(self) -> None:
        """Blocks until Ctrl-C. The server has no other reason to end."""
        self._process.wait()
        raise BadArena(f"The arena stopped. See {self.folder / 'logs' / 'latest.log'} for the cause.")

    def close(self) -> None:
        try:
            self._process.communicate(timeout=STOP_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.communicate()

    def _listening(self) -> int:
        cause = "it gave no reason"
        for line in self._process.stdout or ():
            if line.startswith("listening "):
                return int(line.split()[1])
            if line.startswith(("failed ", "Error: ")):
                cause = line.partition(" ")[2].strip()
        raise BadArena(f"The arena did not start: {cause}. Choose another port or folder.")

    def _seed(self, wanted: str | None) -> str:
        """A saved arena keeps its seed, and another server's folder is never written to."""
        saved = None
        if (self.folder / "world" / "data" / "arena.json").exists():
            found = re.search(rb"^level-seed=(-?\d+)", read_bytes(self.folder / "server.properties"), re.M)
            saved = found and found[1].decode()
        elif any((self.folder / name).exists() for name in ("world", "server.properties", "ops.json")):
            raise BadArena(f"{self.folder} holds another server's files. Choose an empty folder.")
        seed = whole_seed(wanted or saved or DEFAULT_SEED)
        if saved and saved != seed:
            raise BadArena(
                f"The arena in {self.folder} has the seed {saved}. Leave out --seed to go on with it."
            )
        return seed


def whole_seed(seed: int | str) -> str:
    if not re.fullmatch(r"-?[0-9]{1,19}", str(seed)) or not -(2**63) <= int(seed) < 2**63:
        raise BadSeed(f"The seed {seed} is not a 64-bit whole number. Pass one such as {DEFAULT_SEED}.")
    return str(int(seed))


def arena(
    folder: StrPath = "arena",
    *,
    seed: int | str | None = None,
    port: int = 25565,
    dragon: str | None = None,
    withhold: Iterable[str] = (),
) -> Arena:
    """The practice server alone: `with arena(port=0) as server:` gives `server.host` and `server.port`."""
    runtime.require_live()
    return Arena(folder, seed=seed, port=port, dragon=dragon, withhold=withhold)

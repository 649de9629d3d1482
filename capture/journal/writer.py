"""The journal of one run, for any Python agent."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath, inside, sha256
from enderproof.capture.journal import config as frozen
from enderproof.capture.journal.encoding import encode, stamp, write_document
from enderproof.capture.journal.layout import (
    CONFIG,
    EVENTS,
    FORMAT,
    MANIFEST,
    SOURCE,
    VICTORY,
    VIDEO,
    CannotResume,
    CannotWrite,
    RunExists,
)
from enderproof.capture.journal.log import Log
from enderproof.capture.journal.seal import compare, seal
from enderproof.capture.journal.secrets import Secrets

RESERVE_BYTES = 2**16
"""Disk space held back, so that the last events and the seal fit on a full disk."""


def holds_run(folder: StrPath) -> bool:
    return any(Path(folder, name).exists() for name in (EVENTS, CONFIG, SOURCE, VICTORY, VIDEO, MANIFEST))


class Journal:
    """Writes a run folder in the format `enderproof/1`. Every method may be called from any thread.

    `config` holds the run's claims, and `sources` the files or folders to copy and hash. With `resume`,
    a run that the folder already holds goes on. With `guest`, this joins a run that another process is
    writing, and leaves the seal to that process. Leaving the `with` block stops every actor
    and seals the run.
    """

    def __init__(
        self,
        folder: StrPath,
        config: Mapping[str, Any] | None = None,
        sources: frozen.Sources = (),
        *,
        resume: bool = False,
        guest: bool = False,
    ) -> None:
        self.folder = Path(folder).absolute()
        self.secrets = Secrets()
        self.resumed = holds_run(self.folder)
        self.closed = False
        self._guest = guest
        self._playing: dict[str, None] = {}
        self._open: dict[str, tuple[str, Any]] = {}
        contents = frozen.read_sources(sources, self.secrets)
        claimed = frozen.claims(config or {}, contents, self.secrets)
        try:
            if not self.resumed:
                for name in contents:
                    inside(self.folder / SOURCE, name)
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / EVENTS).touch(exist_ok=False)
                frozen.freeze(self.folder, claimed, contents)
            elif resume or guest:
                frozen.require_unchanged(self.folder, claimed)
                self._require_sealed_files()
            else:
                raise RunExists(f"{folder} already holds a run. Choose another name, or resume it.")
            self.config = frozen.read_frozen(self.folder)
            self._config_sha256 = sha256(self.folder / CONFIG)
            self._reserve = tempfile.TemporaryFile(prefix=".", dir=self.folder, buffering=0)  # noqa: SIM115
            with suppress(OSError):
                self._reserve.write(bytes(RESERVE_BYTES))
            self._log = Log(self.folder / EVENTS, keep_clock=guest)
            if not guest:
                (self.folder / MANIFEST).unlink(missing_ok=True)
        except OSError as error:
            raise CannotWrite(
                f"Cannot write to {folder}: {error.strerror}. Choose another folder."
            ) from error
        self._steps = Counter(event["actor"] for event in self.history("decision", "program"))

    def write(self, type: str, /, *, actor: str = "agent", when: float | None = None, **keys: Any) -> None:
        """Appends one event. Keys that are None are left out.

        `when` is the `time.time()` at which it happened, if that was a moment ago. The stamp is never
        earlier than that of the line before.
        """
        if taken := keys.keys() & {"seq", "time", "mono", "type"}:
            raise ValueError(f"The journal sets {', '.join(sorted(taken))} itself. Use another key.")
        given = {key: value for key, value in keys.items() if value is not None}
        self._log.append(self.secrets.scrub(encode({"actor": actor, "type": type, **given})), when)

    def start(self, *, actor: str = "agent", **observed: Any) -> None:
        """The actor is in the game. Pass what it sees, such as `inventory` and `position`."""
        if observed.get("seed") is not None:
            observed["seed"] = str(observed["seed"])
        with self._log.exclusive():
            own: dict[str, Any] = {
                "format": FORMAT,
                "config_sha256": self._config_sha256,
                "steps": self._steps[actor],
            }
            self.write("start", actor=actor, **observed | own, resumed=self.resumed)
            self._playing[actor] = None

    def decision(
        self,
        action: str,
        *,
        offered: Iterable[str | Mapping[str, Any]],
        seen: Mapping[str, Any],
        actor: str = "agent",
        **keys: Any,
    ) -> int:
        """The actor begins `action`, one of the keys `offered`. Returns the step's number."""
        options = [{"key": option} if isinstance(option, str) else option for option in offered]
        with self._log.exclusive():
            if actor not in self._playing:
                self.start(
                    actor=actor, **{key: seen.get(key) for key in ("inventory", "position", "dimension")}
                )
            step = self._steps[actor] + 1
            self.write("decision", actor=actor, step=step, action=action, offered=options, seen=seen, **keys)
            self._steps[actor] = step
            self._open[actor] = (action, _counts(seen.get("inventory")))
            return step

    def result(self, ok: bool, outcome: str, *, actor: str = "agent", **keys: Any) -> None:
        """The actor's action ended. `gained` and `lost` follow from `inventory` and what the decision saw."""
        with self._log.exclusive():
            if actor not in self._open:
                raise ValueError(f"{actor} has no decision to answer. Call decision() first.")
            action, before = self._open[actor]
            after = _counts(keys.get("inventory"))
            if before is not None and after is not None:
                keys = {"gained": after - before, "lost": before - after} | keys
            self.write(
                "result", actor=actor, step=self._steps[actor], action=action, ok=ok, outcome=outcome, **keys
            )
            del self._open[actor]

    def stop(self, reason: str, *, actor: str = "agent") -> None:
        with self._log.exclusive():
            self.write("stop", actor=actor, reason=reason)
            self._playing.pop(actor, None)

    def victory(self) -> None:
        """Writes `victory.json`, from the `dragon_killed` and `game_won` events so far."""
        logged = {event["type"] for event in self.history("dragon_killed", "game_won")}
        claim = {"won": "game_won" in logged, "dragon_killed": "dragon_killed" in logged}
        named = {"run": self.config["run"], "time": stamp(time.time()), "seed": self.config.get("seed")}
        write_document(self.folder / VICTORY, named | claim)

    def history(self, *types: str) -> list[dict[str, Any]]:
        """The run's events of these types so far, earlier sessions included."""
        return self._log.records(*types)

    def close(self, reason: str = "finished") -> None:
        """Stops the actors that are still playing, and seals the run."""
        if self.closed:
            return
        self.closed = True
        self._reserve.close()
        try:
            with self._log.exclusive():
                for actor in list(self._playing):
                    self.stop(reason, actor=actor)
                self._log.sync()
                if not (self._guest and self.resumed) or (self.folder / MANIFEST).exists():
                    seal(self.folder)
        finally:
            self._log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if not isinstance(error, Exception):
            self.close("interrupted" if isinstance(error, KeyboardInterrupt) else "finished")
            return
        self._reserve.close()
        if not self.closed:
            with suppress(UserError):
                actor = next(iter(self._playing), "agent")
                self.write("error", actor=actor, error=f"{type(error).__name__}: {error}", fatal=True)
            with suppress(UserError):
                self.close("error")

    def _require_sealed_files(self) -> None:
        """A new seal must not cover an edit made under the old one."""
        if not (self.folder / MANIFEST).exists():
            return
        if self._guest:
            raise RunExists(f"{self.folder.name} is finished and sealed. Choose another name.")
        found = compare(self.folder)
        if broken := found.changed + found.missing:
            raise CannotResume(
                f"{broken[0]} changed after {self.folder.name} was sealed. Choose another name."
            )


def _counts(inventory: Any) -> Counter[str] | None:
    countable = isinstance(inventory, Mapping) and all(hasattr(count, "real") for count in inventory.values())
    return Counter(inventory) if countable else None

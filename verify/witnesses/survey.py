"""What a world or a server's folder proves by itself, with no journal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import StrPath, inside
from enderproof.analysis.serverlog.assistance import Act, Graded, grade, onlookers
from enderproof.analysis.serverlog.records import NO_DATE, Entry, entries
from enderproof.analysis.serverlog.sessions import sessions
from enderproof.verify.witnesses import layout
from enderproof.verify.witnesses.players import Player, read_players
from enderproof.verify.witnesses.save import Save, read_save
from enderproof.verify.witnesses.server import Account, known_names, read_accounts, read_properties

# The others hold addresses and passwords, or do not bear on play.
_PROPERTIES = (
    "level-name", "gamemode", "force-gamemode", "difficulty", "hardcore", "online-mode",
    "enable-command-block", "enable-rcon", "broadcast-rcon-to-ops",
)  # fmt: skip
_COUNTED = ("start", "stop", "join", "death", "advancement", "command")


@dataclass
class World:
    """A save with its server's files. `operators` and `properties` are None where there is no such file."""

    save: Save
    players: list[Player]
    operators: list[Account] | None
    properties: dict[str, str] | None
    log_files: list[Path]
    log: list[Entry]
    """The lines of the server sessions that may have served this world."""
    problems: list[str]
    """Files that could not be read, other than the save's own."""

    @property
    def dragon(self) -> str:
        """`killed`, `alive`, `unvisited` or `unknown`."""
        return self.save.fight.state

    @cached_property
    def kill(self) -> tuple[datetime, Player] | None:
        """The earliest advancement for a kill. The save's own record has no time."""
        stamps = [
            (player.splits["kill_dragon"], player)
            for player in self.players
            if "kill_dragon" in player.splits
        ]
        return min(stamps, key=lambda stamp: stamp[0], default=None)

    @cached_property
    def kill_line(self) -> Entry | None:
        """The log's line for that advancement, or its first such line if the save has no stamp."""
        lines = (entry for entry in self.log if entry.message.split == "kill_dragon")
        if self.kill is None:
            return next(lines, None) if self.dragon == "killed" else None
        stamp = self.kill[0].replace(tzinfo=None)
        for entry in lines:
            time = entry.time if entry.dated else datetime.combine(stamp.date(), entry.time.time())
            if abs((time - stamp).total_seconds()) <= 2:
                return entry
        return None

    @cached_property
    def commands(self) -> list[Act]:
        return [_act(entry) for entry in self.log if entry.message.command]

    @cached_property
    def assistance(self) -> list[Graded]:
        """Each advancement in the logs, graded."""
        earned = [_act(entry) for entry in self.log if entry.message.name]
        joined = (entry.message.player or "" for entry in self.log if entry.message.type == "join")
        return grade(earned, self.commands, onlookers(self.commands, joined, {act.actor for act in earned}))

    def to_dict(self) -> dict[str, Any]:
        save, fight, kill, line = self.save, self.save.fight, self.kill, self.kill_line
        return {
            "name": save.name,
            "version": save.version,
            "data_version": save.data_version,
            "seed": save.seed,
            "game_mode": save.game_mode,
            "difficulty": save.difficulty,
            "hardcore": save.hardcore,
            "dragon": self.dragon,
            "killed_at": kill[0].isoformat() if kill else line and self._time(_act(line)),
            "killed_by": str(kill[1]) if kill else line and line.message.player,
            "kill_line": line and {"file": line.path.name, "line": line.line},
            "fight": {
                "dragon_killed": fight.killed,
                "previously_killed": fight.previously_killed,
                "gateways": fight.gateways,
                "exit_portal": fight.portal,
                "kills": fight.kills,
                "respawned": fight.respawned,
            }
            if fight.recorded
            else None,
            "last_played": save.last_played and save.last_played.isoformat(timespec="seconds"),
            "ticks": save.ticks,
            "allow_commands": save.allow_commands,
            "keep_inventory": save.rule("keepinventory"),
            "modded": save.modded,
            "brands": list(save.brands),
            "data_packs": None if save.data_packs is None else list(save.data_packs),
            "players": [_player(player) for player in self.players],
            "operators": None if self.operators is None else list(map(str, self.operators)),
            "properties": self.properties,
            "logs": self._counts(),
            "commands": [self._command(act) for act in self.commands] if self.log_files else None,
            "assistance": [self._graded(one) for one in self.assistance] if self.log_files else None,
            "problems": self.problems,
        }

    def _counts(self) -> list[dict[str, Any]]:
        counts = Counter((entry.path, entry.message.type) for entry in self.log)
        return [
            {"file": path.name, **{f"{type}s": counts[path, type] for type in _COUNTED}}
            for path in self.log_files
        ]

    @cached_property
    def _entries(self) -> dict[tuple[str, int], Entry]:
        return {(entry.path.name, entry.line): entry for entry in self.log}

    def _time(self, act: Act) -> str:
        """On the server's clock, and only the time of day where the file's name gives no date."""
        entry = self._entries[act.file, act.line]
        return entry.time.isoformat() if entry.dated else entry.time.time().isoformat()

    def _cited(self, act: Act) -> dict[str, Any]:
        return {
            "file": act.file,
            "line": act.line,
            "time": self._time(act),
            "by": act.actor,
            "text": act.text,
        }

    def _command(self, act: Act) -> dict[str, Any]:
        command = act.command
        return {**self._cited(act), "command": command.verb, "harmless": not command.assists()}

    def _graded(self, one: Graded) -> dict[str, Any]:
        graded = one.to_dict() | {
            "time": self._time(one.milestone),
            "evidence": list(map(self._cited, one.cited)),
        }
        del graded["t"]
        return graded


def _act(entry: Entry) -> Act:
    return Act.of((entry.time - NO_DATE).total_seconds(), entry.path.name, entry.line, entry.message)


def _player(player: Player) -> dict[str, Any]:
    known = "advancements" in player.files and "advancements" not in player.damage
    return {
        "name": player.name,
        "uuid": player.uuid,
        "game_mode": player.game_mode,
        "deaths": player.deaths,
        "dragon_kills": player.dragon_kills,
        "seen_credits": player.seen_credits,
        "play_s": player.play_s,
        "advancements": len(player.advancements) if known else None,
        "splits": {
            name: stamp.isoformat() for name, stamp in sorted(player.splits.items(), key=lambda one: one[1])
        },
    }


def world(path: StrPath, logs: StrPath | None = None) -> World:
    """Reads a world's folder, or a server's folder with its operators, properties and logs.

    `logs` names a server log or a folder of them, in place of the server's own.
    """
    folder = layout.find_world(Path(path))
    server = layout.server_of(folder)
    save, players = read_save(folder), read_players(folder, known_names(server))
    files = layout.server_logs(server) if logs is None else layout.logs_at(Path(logs))
    if logs is not None and not files:
        raise UserError(f"No server log in {logs}. Name a .log or .log.gz file, or their folder.")
    damage: list[UserError] = []
    found = sessions(entries(files, damage))
    log = [entry for one in found if not one.serves_other_than(save.names) for entry in one.entries]
    if logs is not None and not log:
        others = ", ".join(sorted({one.level for one in found if one.level}))
        why = f"is of the world {others}, not of {save.name}" if others else "has no line of a server's log"
        raise damage[0] if damage else UserError(f"{logs} {why}. Name this world's logs, saved as UTF-8.")
    settings = read_properties(server)
    return World(
        save=save,
        players=players,
        operators=_operators(server, damage),
        properties=settings and {key: settings.values[key] for key in _PROPERTIES if key in settings.values},
        log_files=_files(log),
        log=log,
        problems=[*(why for player in players for why in player.damage.values()), *map(str, damage)],
    )


def _files(log: Sequence[Entry]) -> list[Path]:
    return list(dict.fromkeys(entry.path for entry in log))


def _operators(server: Path | None, damage: list[UserError]) -> list[Account] | None:
    try:
        return (
            read_accounts(inside(server, "ops.json")) if server and (server / "ops.json").exists() else None
        )
    except UserError as error:
        damage.append(error)
        return None

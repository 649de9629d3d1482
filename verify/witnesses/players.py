"""Each player's data, advancements and statistics."""

import hashlib
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import BadFile, inside, read_json
from enderproof.analysis.serverlog.advancements import SPLIT_BY_ID
from enderproof.analysis.serverlog.commands import MODES
from enderproof.verify.witnesses.nbt import pick, read_nbt
from enderproof.verify.witnesses.save import flag, word

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# The folders from 26.1 come last, so that they win over what an upgrade left behind.
_FOLDERS = (
    ("data", "playerdata", ".dat"),
    ("advancements", "advancements", ".json"),
    ("stats", "stats", ".json"),
    ("data", "players/data", ".dat"),
    ("advancements", "players/advancements", ".json"),
    ("stats", "players/stats", ".json"),
)


@dataclass
class Player:
    """What a missing file would have told is None."""

    uuid: str
    name: str | None = None
    files: dict[str, Path] = field(default_factory=dict)
    """By kind: `data`, `advancements` or `stats`."""
    damage: dict[str, str] = field(default_factory=dict)
    """Why a file could not be read, by kind."""
    game_mode: str | None = None
    previous_game_mode: str | None = None
    seen_credits: bool | None = None
    advancements: dict[str, datetime] = field(default_factory=dict)
    """When each was completed, by id, recipes left out."""
    deaths: int | None = None
    dragon_kills: int | None = None
    play_s: float | None = None

    def __str__(self) -> str:
        return self.name or self.uuid

    @property
    def splits(self) -> dict[str, datetime]:
        return {SPLIT_BY_ID[key]: stamp for key, stamp in self.advancements.items() if key in SPLIT_BY_ID}

    def is_called(self, name: str) -> bool:
        return name.lower() == (self.name or "").lower() or offline_uuid(name) == self.uuid


def offline_uuid(name: str) -> str:
    """The id that a server which does not authenticate gives a name."""
    digest = hashlib.md5(f"OfflinePlayer:{name}".encode(errors="replace"), usedforsecurity=False).digest()
    return str(uuid.UUID(bytes=digest, version=3))


def read_players(folder: Path, names: Mapping[str, str]) -> list[Player]:
    """`names` maps ids to names."""
    found: dict[str, Player] = {}
    for kind, parent, suffix in _FOLDERS:
        for path in inside(folder, parent).glob(f"*{suffix}"):
            if _UUID.fullmatch(path.stem) and path.is_file():
                found.setdefault(path.stem, Player(path.stem, names.get(path.stem))).files[kind] = path
    readers = {"data": _read_data, "advancements": _read_advancements, "stats": _read_stats}
    for player in found.values():
        for kind, path in player.files.items():
            try:
                readers[kind](player, inside(folder, path.relative_to(folder)))
            except UserError as error:
                player.damage[kind] = f"{path.parent.name}: {error}"
    return [found[key] for key in sorted(found)]


def _read_data(player: Player, path: Path) -> None:
    data = read_nbt(path)
    player.name = player.name or pick(data, str, "bukkit", "lastKnownName")
    player.game_mode = word(MODES, pick(data, int, "playerGameType"))
    player.previous_game_mode = word(MODES, pick(data, int, "previousPlayerGameType"))
    player.seen_credits = flag(pick(data, int, "seenCredits"))


def _read_advancements(player: Player, path: Path) -> None:
    for key, progress in _document(path).items():
        criteria = pick(progress, dict, "criteria")
        if criteria and progress.get("done") is True and ":recipes/" not in key:
            player.advancements[key] = max(_stamp(stamp, path) for stamp in criteria.values())


def _stamp(text: object, path: Path) -> datetime:
    try:
        stamp = datetime.strptime(str(text), "%Y-%m-%d %H:%M:%S %z")
        if not 1970 < stamp.year < 3000:
            raise ValueError
    except ValueError as error:
        raise BadFile(f"{path.name} holds a time that the game would not write. Restore it.") from error
    return stamp


def _read_stats(player: Player, path: Path) -> None:
    """Statistics omit counters at zero. Their names changed in 1.13, and that of play time in 1.17."""
    document = _document(path)
    custom = pick(document, dict, "stats", "minecraft:custom")
    player.deaths = pick(custom, int, "minecraft:deaths") or pick(document, int, "stat.deaths") or 0
    player.dragon_kills = (
        pick(document, int, "stats", "minecraft:killed", "minecraft:ender_dragon")
        or pick(document, int, "stat.killEntity.EnderDragon")
        or 0
    )
    ticks = (
        pick(custom, int, "minecraft:play_time")
        or pick(custom, int, "minecraft:play_one_minute")
        or pick(document, int, "stat.playOneMinute")
    )
    player.play_s = ticks / 20 if ticks and 0 < ticks < 2**63 else None


def _document(path: Path) -> dict[str, Any]:
    document = read_json(path)
    if not isinstance(document, dict):
        raise BadFile(f"{path.name} is not a JSON object. Restore it from a backup.")
    return document

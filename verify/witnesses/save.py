"""A world's settings, from 1.12 to 26.x."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from enderproof.analysis.files import BadFile, inside
from enderproof.analysis.serverlog.commands import MODES
from enderproof.verify.witnesses.fight import Fight, read_fight
from enderproof.verify.witnesses.nbt import pick, read_nbt

DIFFICULTIES = ("peaceful", "easy", "normal", "hard")
# From 26.1 the seed and the rules have files of their own, which Paper keeps with the dimension.
_DATA_FOLDERS = ("data/minecraft", "dimensions/minecraft/overworld/data/minecraft")
_YEAR_3000_MS = 32_503_680_000_000


@dataclass(frozen=True)
class Save:
    """What the save does not tell is None."""

    folder: Path
    name: str | None
    version: str | None
    data_version: int | None
    seed: str | None
    game_mode: str | None
    difficulty: str | None
    hardcore: bool | None
    allow_commands: bool | None
    last_played: datetime | None
    ticks: int | None
    rules: dict[str, str]
    """By name in lower case without underscores, such as `keepinventory`."""
    data_packs: tuple[str, ...] | None
    """The enabled packs that someone added."""
    brands: tuple[str, ...]
    modded: bool | None
    fight: Fight
    seed_file: Path
    rules_file: Path

    @property
    def level(self) -> Path:
        return self.folder / "level.dat"

    @property
    def names(self) -> set[str]:
        return {self.folder.name, self.name or self.folder.name}

    def rule(self, name: str) -> bool | None:
        return {"true": True, "1": True, "false": False, "0": False}.get(self.rules.get(name, ""))


def read_save(folder: Path) -> Save:
    level = inside(folder, "level.dat")
    data = pick(read_nbt(level), dict, "Data")
    if data is None:
        raise BadFile(f"{level} is not the level.dat of a Java Edition world. Name a world's folder.")
    seed_file, generation = _own_file(folder, "world_gen_settings.dat") or (
        level,
        data.get("WorldGenSettings"),
    )
    rules_file, rules = _own_file(folder, "game_rules.dat") or (
        level,
        data.get("game_rules", data.get("GameRules")),
    )
    seed = _either(pick(generation, int, "seed"), pick(data, int, "RandomSeed"))
    packs = _texts(data, "DataPacks", "Enabled")
    return Save(
        folder=folder,
        name=pick(data, str, "LevelName"),
        version=pick(data, str, "Version", "Name"),
        data_version=pick(data, int, "DataVersion"),
        seed=None if seed is None else str(seed),
        game_mode=word(MODES, pick(data, int, "GameType")),
        difficulty=pick(data, str, "difficulty_settings", "difficulty")
        or word(DIFFICULTIES, pick(data, int, "Difficulty")),
        hardcore=flag(
            _either(pick(data, int, "difficulty_settings", "hardcore"), pick(data, int, "hardcore"))
        ),
        allow_commands=flag(pick(data, int, "allowCommands")),
        last_played=_moment(pick(data, int, "LastPlayed")),
        ticks=pick(data, int, "Time"),
        rules=_rules(rules),
        data_packs=None if packs is None else tuple(filter(_added, packs)),
        brands=_texts(data, "ServerBrands") or (),
        modded=flag(pick(data, int, "WasModded")),
        fight=read_fight(folder, data),
        seed_file=seed_file,
        rules_file=rules_file,
    )


def word(words: Sequence[str], number: int | None) -> str | None:
    return words[number] if number is not None and 0 <= number < len(words) else None


def flag(number: int | None) -> bool | None:
    return None if number is None else bool(number)


def _either(first: int | None, second: int | None) -> int | None:
    return second if first is None else first


def _own_file(folder: Path, name: str) -> tuple[Path, Any] | None:
    for parent in _DATA_FOLDERS:
        if (path := inside(folder, f"{parent}/{name}")).is_file():
            return path, read_nbt(path).get("data")
    return None


def _moment(milliseconds: int | None) -> datetime | None:
    if milliseconds is None or not 0 < milliseconds < _YEAR_3000_MS:
        return None
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)


def _texts(data: dict[str, Any], *keys: str) -> tuple[str, ...] | None:
    items = pick(data, list, *keys)
    return None if items is None else tuple(text for item in items if (text := pick(item, str)))


def _added(pack: str) -> bool:
    """Packs in the world's `datapacks` folder are named `file/...`. Paper puts an empty one there."""
    return pack.startswith("file/") and pack != "file/bukkit"


def _rules(rules: object) -> dict[str, str]:
    """Rules are strings under camel-case names before 1.21.11, and numbers under ids since."""
    found = {}
    for name, value in (pick(rules, dict) or {}).items():
        plain = pick(value, str) or pick(value, int)
        if plain is not None:
            found[name.removeprefix("minecraft:").replace("_", "").lower()] = str(plain).lower()
    return found

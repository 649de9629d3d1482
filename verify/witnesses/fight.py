"""What a save records of the dragon."""

from collections.abc import Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from enderproof.analysis.files import inside
from enderproof.verify.witnesses.nbt import pick, read_nbt

GATEWAYS = 20
_OWN_FILE = "dimensions/minecraft/the_end/data/minecraft/ender_dragon_fight.dat"


@dataclass(frozen=True)
class Fight:
    file: Path
    recorded: bool
    killed: bool = False
    previously_killed: bool = False
    gateways: int | None = None
    """Those not yet opened. Each kill opens one."""
    portal: bool = False
    dragon: bool = False

    @property
    def state(self) -> str:
        """`killed`, `alive`, `unvisited` or `unknown`.

        The flags alone show nothing: up to 1.19 a world whose End was never visited sets both.
        """
        if not self.recorded:
            return "unknown"
        if not self.portal and not self.dragon:
            return "unvisited" if self.gateways in (None, 0, GATEWAYS) else "unknown"
        if not self.killed and not self.previously_killed:
            return "alive"
        return "killed" if self.kills else "unknown"

    @property
    def kills(self) -> int:
        if self.gateways is None or not self.portal or not (self.killed or self.previously_killed):
            return 0
        return max(0, GATEWAYS - self.gateways)

    @property
    def respawned(self) -> bool:
        return bool(self.kills) and not self.killed


def read_fight(folder: Path, level: dict[str, Any]) -> Fight:
    own = inside(folder, _OWN_FILE)
    if own.is_file():
        return _fight(own, pick(read_nbt(own), dict, "data"))
    # Paper and Spigot keep the End as a world of its own.
    beside = folder.with_name(f"{folder.name}_the_end")
    if (beside / "level.dat").is_file():
        end = inside(beside, "level.dat")
        if record := _record(pick(read_nbt(end), dict, "Data")):
            return _fight(end, record)
    return _fight(folder / "level.dat", _record(level))


def _record(level: dict[str, Any] | None) -> dict[str, Any] | None:
    return pick(level, dict, "DragonFight") or pick(level, dict, "DimensionData", "1", "DragonFight")


def _fight(file: Path, record: dict[str, Any] | None) -> Fight:
    if not record:
        return Fight(file, recorded=False)
    fields = {key.replace("_", "").lower(): value for key, value in record.items()}
    gateways = fields.get("gateways")
    return Fight(
        file,
        recorded=True,
        killed=bool(pick(fields, int, "dragonkilled")),
        previously_killed=bool(pick(fields, int, "previouslykilled")),
        gateways=len(gateways) if isinstance(gateways, Sized) and not isinstance(gateways, str) else None,
        portal="exitportallocation" in fields,
        dragon=any(key in fields for key in ("dragon", "dragonuuid", "dragonuuidmost")),
    )

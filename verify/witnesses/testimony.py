"""The server's witnesses to one run, found by convention or by flag."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from enderproof.analysis.errors import UserError
from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import inside
from enderproof.analysis.serverlog.sessions import DEFAULT_LEVEL
from enderproof.verify.case import Absent, Case, Witness
from enderproof.verify.witnesses import layout
from enderproof.verify.witnesses.journal import only_logs, period, place, player_names, t_of
from enderproof.verify.witnesses.placing import Clues, place_logs
from enderproof.verify.witnesses.players import Player, read_players
from enderproof.verify.witnesses.runlog import RunLog
from enderproof.verify.witnesses.save import Save, read_save
from enderproof.verify.witnesses.server import (
    Account,
    Properties,
    known_names,
    read_accounts,
    read_properties,
)

MADE_BEFORE_S = 3600.0
"""A server writes a first save as it makes the world, shortly before a run, and the next minutes later."""


@dataclass
class RunWorld:
    case: Case
    save: Save
    players: list[Player]

    def cite(self, path: Path | None = None, t: float | None = None) -> Evidence:
        return place(self.case.run, path or self.save.level, t=t)

    @property
    def saved(self) -> float | None:
        """The run time of the last save."""
        return t_of(self.case.run, self.save.last_played)

    def stamps(self, split: str) -> list[tuple[float, Player]]:
        """The run time at which each player earned a split's advancement."""
        found = ((t_of(self.case.run, player.splits.get(split)), player) for player in self.players)
        return [(t, player) for t, player in found if t is not None]

    @cached_property
    def playing(self) -> list[Player]:
        """Those whom the run or its log names, else those who advanced during it, else the only player."""
        run, log = self.case.run, logs.find(self.case)
        names = player_names(run) | (log.playing if log else set())
        within = period(run)
        advanced = [
            player
            for player in self.players
            if within and player.game_mode != "spectator"
            if any(within.holds(t_of(run, stamp) or 0) for stamp in player.advancements.values())
        ]
        named = [player for player in self.players if any(map(player.is_called, names))]
        return named or advanced or (self.players if len(self.players) == 1 else [])

    def damage(self, kind: str) -> str | None:
        """Why one of the run's players' files of that kind cannot be read."""
        return next((one.damage[kind] for one in self.playing or self.players if kind in one.damage), None)


class Operators(NamedTuple):
    file: Path
    accounts: list[Account]
    own: bool
    """Whether the list was copied into the run's folder, and so is of this run."""


def world_names(case: Case) -> list[str]:
    return layout.world_names(case.run.folder, case.run.claims.run)


@Witness
def world(case: Case) -> RunWorld:
    """The save: `server/` in the run's folder, `server/<run>` beside `runs/`, or `--world`."""
    folder = _world_folder(case)
    if folder is None:
        expected = layout.shared_server(case.run.folder) / case.run.folder.name
        raise Absent(f"No world at {place(case.run, expected).file}. Pass --world DIR.")
    save = read_save(folder)
    players = read_players(folder, known_names(layout.server_of(folder)))
    for path in (save.level, save.fight.file, save.seed_file, save.rules_file):
        case.uses(path)
    for player in players:
        for kind in player.files.keys() - player.damage.keys():
            case.uses(player.files[kind])
    return RunWorld(case, save, players)


@Witness
def logs(case: Case) -> RunLog:
    """The server's log of this run: in the run's folder, in `logs/` beside the world, or `--logs`."""
    if case.options.logs:
        sources = [(layout.logs_at(layout.absolute(case.options.logs)), True)]
    else:
        own = case.run.journals if only_logs(case.run) else layout.run_logs(case.run.folder)
        shared = [path for path in layout.server_logs(_server(case)) if path not in own]
        sources = [(own, True), (shared, False)]
    if not any(paths for paths, _ in sources):
        raise Absent("No server log. Pass --logs DIR.")
    found, damage = [], None
    for paths, is_own in sources:
        try:
            if paths and (placed := place_logs(case.run, paths, _clues(case), is_own)):
                found.append(RunLog(case.run, placed))
        except UserError as error:
            damage = error
    if not found:
        raise damage or Absent(
            "No server log is of this run: their joins, deaths and advancements fit it in no time zone. "
            "Pass this run's with --logs."
        )
    # Of two copies, the one that shows more is the witness.
    best = max(found, key=lambda log: (sum(act.t <= log.end for act in log.commands), log.gap is None))
    for path in best.files:
        case.uses(path)
    return best


@Witness
def ops(case: Case) -> Operators:
    """The operators: `server-ops.json` in the run's folder, or `ops.json` beside the world."""
    copy = inside(case.run.folder, layout.RUN_OPS)
    if copy.is_file():
        return Operators(copy, read_accounts(case.uses(copy)), own=True)
    server = _serving(case)
    if server is None or not (server / "ops.json").is_file():
        raise Absent("No ops.json. Keep the server's beside the world.")
    path = case.uses(inside(server, "ops.json"))
    return Operators(path, read_accounts(path), own=False)


@Witness
def properties(case: Case) -> Properties:
    """`server.properties` beside the world, unless the server has since moved on to another world."""
    found = read_properties(_serving(case))
    if found is None:
        raise Absent("No server.properties. Keep the server's beside the world.")
    case.uses(found.file)
    return found


def changed_afterwards(case: Case, verb: str, word: str = "") -> bool:
    """A save shows only the last state of a setting. The log may show that it was changed after the run."""
    log = logs.find(case)
    return log is not None and log.only_afterwards(verb, word)


def _world_folder(case: Case) -> Path | None:
    if case.options.world:
        return layout.find_world(case.options.world, world_names(case))
    return layout.run_world(case.run.folder, world_names(case))


def _server(case: Case) -> Path | None:
    if found := world.find(case):
        return layout.server_of(found.save.folder)
    folder = case.run.folder
    shared = [layout.shared_server(folder)] if folder.parent.name == "runs" else []
    return next((path for path in (inside(folder, "server"), *shared) if path.is_dir()), None)


def _serving(case: Case) -> Path | None:
    """The server's folder, if its settings, which show only their last state, are still this run's."""
    server, clues = _server(case), _clues(case)
    settings = read_properties(server)
    if server and settings and not server.is_relative_to(case.run.folder):
        level = settings.values.get("level-name", DEFAULT_LEVEL).replace("\\", "/").rpartition("/")[2]
        if level not in clues.names and (level != DEFAULT_LEVEL or (server / level).is_dir()):
            raise Absent(
                f"The server has since served the world {level}, so its settings are not this run's."
            )
    return server


def _clues(case: Case) -> Clues:
    found, within = world.find(case), period(case.run)
    if found is None:
        return Clues(world_names(case), certain=False, zones=())
    stamps = (stamp for player in found.players for stamp in player.advancements.values())
    offsets = {stamp.utcoffset() for stamp in stamps if within and within.holds(t_of(case.run, stamp) or 0)}
    zones = {round(offset.total_seconds()) for offset in offsets if offset is not None}
    return Clues({*found.save.names, *world_names(case)}, certain=True, zones=zones)

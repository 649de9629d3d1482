"""Where a world, its server's files and its logs lie."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from enderproof.analysis.errors import UserError
from enderproof.analysis.files import inside, read_json
from enderproof.analysis.serverlog.records import log_files, named_day
from enderproof.analysis.serverlog.sessions import DEFAULT_LEVEL
from enderproof.verify.witnesses.nbt import pick
from enderproof.verify.witnesses.server import read_properties

RUN_LOG, RUN_OPS = "server-log.txt", "server-ops.json"


class NoWorld(UserError):
    """A folder holds no world, or several."""


def absolute(path: Path) -> Path:
    """With its parents known, and symbolic links left as they are named."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def find_world(path: Path, preferred: Iterable[str] = ()) -> Path:
    """The world at a path that names it, its `level.dat` or its server's folder."""
    path = absolute(path)
    if path.name == "level.dat" and path.is_file():
        return path.parent
    if not path.is_dir():
        raise NoWorld(f"No folder at {path}. Name a world's folder or a server's.")
    if _is_world(path):
        return path
    properties = read_properties(path)
    served = properties.values.get("level-name") if properties else None
    for name in (*preferred, served, DEFAULT_LEVEL):
        if name and _plain_name(name) and _is_world(path / name):
            return path / name
    worlds = sorted(
        level.parent.name
        for level in path.glob("*/level.dat")
        if not level.parent.name.endswith(("_nether", "_the_end"))
    )
    if len(worlds) == 1:
        return path / worlds[0]
    if worlds:
        raise NoWorld(f"{path} holds several worlds ({', '.join(worlds[:5])}). Name the folder of one.")
    raise NoWorld(f"No level.dat in {path} or its folders. Name a world's folder or a server's.")


def server_of(world: Path) -> Path | None:
    """The folder with the world's `ops.json`, `server.properties` and `logs`."""
    for folder in (world, world.parent):
        if any((folder / name).is_file() for name in ("server.properties", "ops.json", "usercache.json")):
            return folder
    if world.parent.name == "saves":
        return world.parent.parent
    return (
        world.parent
        if world.parent.name == "server" or (world.parent / "logs/latest.log").is_file()
        else None
    )


def logs_at(path: Path) -> list[Path]:
    """The log that a path names, or those in a folder of logs or a server's folder."""
    if path.is_file():
        return [path]
    try:
        return (log_files(path / "logs") if (path / "logs").is_dir() else []) or log_files(path)
    except OSError as error:
        raise UserError(
            f"Cannot list {path}: {error.strerror}. Name a server log or their folder."
        ) from error


def server_logs(server: Path | None) -> list[Path]:
    return logs_at(server / "logs") if server and (server / "logs").is_dir() else []


def world_names(folder: Path, claimed: str | None) -> list[str]:
    """What a run's world may be called: as the run, or as the Astra/JEV verifier was told."""
    told = None
    with suppress(UserError):
        told = pick(read_json(inside(folder, "verification.json")), str, "world")
    names = (absolute(folder).name, claimed, told and told.replace("\\", "/").rpartition("/")[2])
    return list(dict.fromkeys(name for name in names if name and _plain_name(name)))


def shared_server(folder: Path) -> Path:
    """`server/` beside `runs/`, which serves every run."""
    return absolute(folder).parent.parent / "server"


def run_world(folder: Path, names: list[str]) -> Path | None:
    """A run's world by convention: in the run's own folder, or else `server/<name>` beside `runs/`."""
    for own in ("server", DEFAULT_LEVEL):
        with suppress(NoWorld):
            world = find_world(inside(folder, own), names)
            inside(folder, world)
            return world
    shared = shared_server(folder)
    for name in names:
        if _is_world(shared / name):
            return shared / name
    return shared / DEFAULT_LEVEL if _serves_only(folder, shared) else None


def _serves_only(folder: Path, shared: Path) -> bool:
    """A world with the default name is this run's only if there is no other run."""
    if not _is_world(shared / DEFAULT_LEVEL) or absolute(folder).parent.name != "runs":
        return False
    return sum(path.is_dir() for path in absolute(folder).parent.iterdir()) == 1


def run_logs(folder: Path) -> list[Path]:
    """The server logs in a run's own folder, where other programs' logs may lie too."""
    found = server_logs(inside(folder, "server"))
    for parent in (inside(folder, "logs"), inside(folder, "server"), folder):
        if not found and parent.is_dir():
            own_names = (RUN_LOG, "latest.log", "server.log")
            found = [path for path in log_files(parent) if path.name in own_names or named_day(path)]
    return [inside(folder, absolute(path)) for path in found]


def _is_world(folder: Path) -> bool:
    return (folder / "level.dat").is_file()


def _plain_name(name: str) -> bool:
    return (
        name not in (".", "..") and len(name.encode(errors="replace")) < 256 and not set(name) & set("/\\\0")
    )

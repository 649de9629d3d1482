"""A world, and assistance per milestone, in the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from enderproof.analysis.serverlog.advancements import SPLIT_BY_TITLE
from enderproof.analysis.text import clock
from enderproof.cli.views.terminal import table

ROWS = 25
_STYLES = {"unassisted": "green", "harmless": "green", "assisted": "yellow", "produced": "red"}


def show(console: Console, world: dict[str, Any]) -> None:
    facts = table(["", ""], _facts(world))
    facts.show_header = False
    console.print(facts)
    if world["players"]:
        console.print()
        console.print(_players(world["players"]))
    if world["commands"]:
        heading, commands = _notable_commands(world)
        console.print(Text(f"\n{heading}", "bold"))
        rows = ((_time(one), f"{one['file']}:{one['line']}", one["by"], one["text"]) for one in commands)
        console.print(table(["Time", "Line", "By", "Command"], rows))
    if world["assistance"]:
        console.print(Text("\nAssistance", "bold"))
        console.print(_assistance(world["assistance"]))


def _assistance(graded: Sequence[dict[str, Any]]) -> Table:
    """Takes `Graded.to_dict()` values. A long list is cut to the first time of each speedrun split."""
    shown = graded
    if len(graded) > ROWS:
        splits = {*SPLIT_BY_TITLE.values(), "credits"}
        firsts = {one["milestone"]: one for one in reversed(graded) if one["milestone"] in splits}
        shown = list(reversed(firsts.values())) or graded[-ROWS:]
        shown = sorted(shown, key=graded.index)
    rows = (
        (_time(one), one["milestone"], one["actor"], Text(one["label"], _STYLES[one["grade"]]), _lines(one))
        for one in shown
    )
    made = table(["Time", "Milestone", "Player", "Grade", "Commands"], rows)
    if len(shown) < len(graded):
        made.caption, made.caption_justify = f"{len(shown)} of {len(graded):,}; --json has all", "left"
    return made


def _time(row: dict[str, Any]) -> str:
    return str(row["time"]).replace("T", " ") if "time" in row else clock(row["t"], 0)


def _lines(graded: dict[str, Any]) -> str:
    last = graded["evidence"][-3:]
    places = "; ".join(
        f"{file}:{', '.join(str(one['line']) for one in group)}"
        for file, group in groupby(last, lambda one: one["file"])
    )
    return f"{graded['commands']:,}, last {places}" if graded["commands"] > len(last) else places


def _notable_commands(world: dict[str, Any]) -> tuple[str, list[dict[str, Any]]]:
    commands, line = world["commands"], world["kill_line"]
    if len(commands) <= ROWS:
        return "Commands", commands
    if line and (
        before := [one for one in commands if one["file"] == line["file"] and one["line"] < line["line"]]
    ):
        return f"The last {len(before[-ROWS:])} commands before the kill (--json has all)", before[-ROWS:]
    return f"The last {ROWS} commands (--json has all)", commands[-ROWS:]


def _facts(world: dict[str, Any]) -> Iterator[tuple[str, object]]:
    yield "World", world["name"]
    yield (
        "Version",
        ", ".join([world["version"] or "unknown", *(one for one in world["brands"] if one != "vanilla")]),
    )
    yield "Seed", world["seed"]
    yield "Game mode", "hardcore" if world["hardcore"] else world["game_mode"]
    yield "Difficulty", world["difficulty"]
    yield "Dragon", _dragon(world)
    if world["killed_at"]:
        line = world["kill_line"]
        cited = f" ({line['file']}:{line['line']})" if line else ""
        yield "Killed", f"{world['killed_at'].replace('T', ' ')} by {world['killed_by']}{cited}"
    yield "Last saved", world["last_played"] and world["last_played"].replace("T", " ")
    yield "Cheats allowed", _yes(world["allow_commands"])
    yield "Keep inventory", _yes(world["keep_inventory"])
    yield (
        "Data packs",
        _listed(world["data_packs"] and [one.removeprefix("file/") for one in world["data_packs"]]),
    )
    yield "Operators", _listed(world["operators"])
    if logs := world["logs"]:
        totals = ", ".join(
            f"{key} {sum(one[key] for one in logs):,}" for key in ("deaths", "advancements", "commands")
        )
        yield "Server logs", f"files {len(logs):,}, {totals}"
        if verbs := Counter(one["command"] or "other" for one in world["commands"]):
            yield "Commands", ", ".join(f"{verb} {times:,}" for verb, times in verbs.most_common())
    else:
        yield "Server logs", "none found; pass --logs DIR to see commands"
    for problem in world["problems"]:
        yield "Unreadable", problem


def _dragon(world: dict[str, Any]) -> str:
    fight = world["fight"]
    if world["dragon"] == "killed":
        again = ", and since respawned" if fight["respawned"] else ""
        return f"killed: an exit portal, and {fight['gateways']} of 20 gateways closed{again}"
    if world["dragon"] == "unvisited":
        flagged = ", although the kill flags are set" if fight["dragon_killed"] else ""
        return f"unvisited: nobody has entered the End{flagged}"
    if world["dragon"] == "alive":
        return "alive: the fight is under way"
    return "unknown: its record contradicts itself" if fight else "unknown: the save has no record of it"


def _players(players: list[dict[str, Any]]) -> Table:
    rows = (
        (
            one["name"] or one["uuid"],
            one["game_mode"],
            clock(one["play_s"], 0),
            one["deaths"],
            one["advancements"],
            one["dragon_kills"],
            _yes(one["seen_credits"]),
        )
        for one in players
    )
    headers = ["Player", "Mode", "Played", "Deaths", "Advancements", "Dragon kills", "Credits"]
    return table(headers, rows, right=headers[2:6])


def _yes(value: bool | None) -> str | None:
    return None if value is None else "yes" if value else "no"


def _listed(names: list[str] | None, most: int = 5) -> str | None:
    if names is None:
        return None
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more or "none"

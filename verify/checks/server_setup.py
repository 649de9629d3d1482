"""What the save and the server's settings allow: cheats, operators, rules, data packs and mods."""

from enderproof.analysis.serverlog.commands import MODES, Mode
from enderproof.analysis.text import counted
from enderproof.verify.case import Case
from enderproof.verify.checks.check import check
from enderproof.verify.outcome import Outcome, failed, judge, passed, skipped, unproven
from enderproof.verify.witnesses.journal import place, player_names
from enderproof.verify.witnesses.save import word
from enderproof.verify.witnesses.server import Account
from enderproof.verify.witnesses.testimony import changed_afterwards, logs, ops, properties, world

# The rules that make play easier, with their names from 1.21.11 where those differ, and their defaults.
_RULES = {
    "keepInventory": (None, False),
    "fallDamage": (None, True),
    "fireDamage": (None, True),
    "drowningDamage": (None, True),
    "freezeDamage": (None, True),
    "mobGriefing": (None, True),
    "doMobSpawning": ("spawn_mobs", True),
    "spawnMonsters": (None, True),
    "doDaylightCycle": ("advance_time", True),
}


@check("commands", needs=[world], replaces=["commandsDisabled"])
def commands_disabled(case: Case) -> Outcome:
    """The save does not allow cheats.

    This binds only a single-player world. On a dedicated server see `no-operators` and `no-commands`.
    """
    found = world(case)
    if found.save.allow_commands is None:
        return skipped("The save does not say whether it allows cheats")
    if found.save.allow_commands:
        return failed("The save allows cheats", found.cite())
    return passed(1, "The save does not allow cheats", found.cite())


@check("commands", needs=[ops])
def no_operators(case: Case, *, allow: tuple[str, ...] = ()) -> Outcome:
    """The server has no operator, other than those in `allow`.

    An operator who did not play is accepted where the server log covers the run, and so shows what they did.
    """
    listed, log = ops(case), logs.find(case)
    file = place(case.run, listed.file)
    allowed = {name.lower() for name in allow}
    found = [account for account in listed.accounts if str(account).lower() not in allowed]
    if not listed.own and log and log.gap is None and log.playing:
        found = [
            one for one in found if _plays(case, one, log.playing) and not log.only_afterwards("op", str(one))
        ]
    if found:
        names = ", ".join(map(str, found[:5]))
        return failed(f"{names} {'is an operator' if len(found) == 1 else 'are operators'}", file)
    others = f"No player of the run is among the {counted(len(listed.accounts), 'operator')}"
    return passed(1, others if listed.accounts else "The server has no operator", file)


def _plays(case: Case, account: Account, logged: set[str]) -> bool:
    found = world.find(case)
    names = {name.lower() for name in logged | player_names(case.run)}
    ids = {player.uuid for player in found.playing} if found else set()
    return account.name is None or account.name.lower() in names or account.uuid in ids


@check("commands", needs=[world])
def game_rules(case: Case, *, allow: tuple[str, ...] = ()) -> Outcome:
    """Keep-inventory is off, and no rule turns off damage, mobs or the night.

    `allow` names rules that may differ, such as `keepInventory`. A practice run may have `doMobSpawning`
    off, as the arena does.
    """
    found = world(case)
    allowed = {_key(name) for name in allow}
    if case.run.claims.provenance == "practice":
        allowed.add("domobspawning")
    examined, faults = 0, []
    for name, (renamed, default) in _RULES.items():
        for key in {_key(name), _key(renamed or name)}:
            if (value := found.save.rule(key)) is None:
                continue
            examined += 1
            excused = (
                {key, _key(name)} & allowed or value == default or changed_afterwards(case, "gamerule", key)
            )
            if not excused:
                faults.append((f"The rule {name} is {str(value).lower()}", found.cite(found.save.rules_file)))
    if not examined:
        return skipped("The save holds no game rules")
    return judge(faults, examined, f"No help from {counted(examined, 'game rule')}")


def _key(rule: str) -> str:
    return rule.replace("_", "").lower()


@check("commands", needs=[world])
def no_data_packs(case: Case, *, allow: tuple[str, ...] = ()) -> Outcome:
    """No added data pack is enabled. A pack can run any command, and leaves nothing in the log.

    `allow` names packs that may be, as they are called in the world's `datapacks` folder.
    """
    found = world(case)
    if found.save.data_packs is None:
        return skipped("The save lists no data packs")
    names = [pack.removeprefix("file/") for pack in found.save.data_packs if pack not in allow]
    if added := [name for name in names if name not in allow]:
        return failed(
            f"{counted(len(added), 'added data pack')} enabled: {', '.join(added[:3])}", found.cite()
        )
    return passed(1, "No data pack is enabled beyond those allowed", found.cite())


@check("commands", needs=[world])
def unmodded_server(case: Case, *, allow: tuple[str, ...] = ()) -> Outcome:
    """Only the vanilla server has opened the world. Mods and plug-ins can change play without a trace.

    `allow` names other servers that may have, such as `Paper` or `fabric`. A practice run may use the arena.
    """
    save = (found := world(case)).save
    if not save.brands and save.modded is None:
        return skipped("The save does not say which servers opened it")
    allowed = {"vanilla", *(name.lower() for name in allow)}
    if case.run.claims.provenance == "practice":
        allowed.add("enderproof-arena")
    others = [brand for brand in save.brands if brand.lower() not in allowed]
    if others or (save.modded and {brand.lower() for brand in save.brands} <= {"vanilla"}):
        return failed(f"The world was run by {', '.join(others) or 'a modified server'}", found.cite())
    return passed(1, f"The world was run only by {', '.join(save.brands) or 'vanilla'}", found.cite())


@check("commands", needs=[properties])
def server_settings(case: Case, *, mode: Mode = "survival") -> Outcome:
    """`server.properties` starts players in survival mode, or in `mode`, and hides no remote command."""
    settings = properties(case)
    value = settings.values.get("gamemode", "survival").lower()
    given = word(MODES, int(value[:3])) if value.isdecimal() else value
    if given in MODES and given != mode:
        return failed(
            f"The server starts players in {given} mode",
            place(case.run, settings.file, settings.lines.get("gamemode")),
        )
    if settings.hides_remote_commands:
        return unproven(
            "The remote console is on and its commands are not logged. Set broadcast-rcon-to-ops=true.",
            place(case.run, settings.file, settings.lines["broadcast-rcon-to-ops"]),
        )
    return passed(
        len(settings.values), f"The server starts players in {mode} mode", place(case.run, settings.file)
    )

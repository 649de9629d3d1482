"""What a command was and whether it can help a player, from its feedback or as it was typed."""

import re
from collections.abc import Container
from typing import Literal, NamedTuple, get_args

_NUMBER = r"-?\d[\d.,]*"
_FEEDBACK = {
    "teleport": r"Teleported (?P<teleport>.+?) to .+",
    "gamemode": r"Set (?:own|(?P<gamemode>.+?)'s) game mode to .+",
    "defaultgamemode": r"The (?:world's )?default game mode is now .+",
    "experience": r"(?:Gave|Given|Set|Taken) -?\d+ (?:experience|levels) .+",
    "effect": r"(?:Applied|Removed(?: every)?) effect .+|Given .+ for \d+ seconds|Took all effects from .+",
    "give": r"Gave \d+ .+ to .+|Given .+ \* \d+ to .+",
    "clear": r"Removed \d+ item\S* from .+|Cleared the inventory of .+",
    "kill": r"Killed (?:\d+ entities|[\w .'-]{1,40})",
    "damage": rf"Applied {_NUMBER} damage to .+",
    "summon": r"Summoned new .+|Object successfully summoned",
    "gamerule": r"Game ?rule \S+ (?:is now set to:|has been updated to) .+",
    "difficulty": r"The difficulty has been set to .+|Set game difficulty to .+",
    "time": r"Set the time to \d+|Added \d+ to the time|Set \S+ to (?:\d+ tick\S*|time marker .+)"
    r"|(?:Paused|Resumed) clock \S+|Clock \S+ will now advance .+",
    "weather": r"Set the weather to .+|Changing to (?:clear|rainy?) .+|Toggled downfall",
    "advancement": r"(?:Granted|Revoked) (?:.*(?:advancement|criterion)|'.+ total ).+",
    "enchant": r"Applied enchantment .+|Enchanting succeeded",
    "attribute": r"(?:Added|Removed) modifier .+|(?:The b|B)ase value for attribute .+",
    "fill": r"Successfully filled \d+ block\S*|\d+ blocks filled",
    "clone": r"Successfully cloned \d+ block\S*|\d+ blocks cloned",
    "setblock": r"Changed the block at .+|Block placed",
    "place": r'(?:Placed|Generated structure|Loaded template) ".+" at .+|Generated jigsaw at .+',
    "item": r"Replaced (?:a )?slot .+",
    "loot": r"Dropped \d+ (?:items|\* .+|\[.+\])(?: from loot table \S+)?",
    "data": r"Modified (?:entity data of|block data of|storage) .+|(?:Entity|Block) data updated to: .+",
    "spawnpoint": r"Set (?:\S+'s )?spawn point to .+",
    "setworldspawn": r"Set the world spawn point to .+",
    "spreadplayers": r"(?:Spread|Successfully spread) \d+ \S+ around .+",
    "ride": r".{1,40} (?:started|stopped) riding .+",
    "locate": r"The nearest .+ is at .+|Located .+ at .+ \(y\?\) .+",
    "function": r"Executed \d+ (?:command\S* from .+|functions)|Running functions? \S+:.+"
    r"|Scheduled (?:function|tag) '.+",
    "datapack": r"(?:En|Dis)abl(?:ed|ing) data pack .+",
    "reload": r"Reloading!|Successfully reloaded loot tables.+",
    "tick": r"Set the target tick rate to .+|The game is (?:frozen|sprinting)|Stepping \d+ tick\S*",
    "trigger": r"Triggered \[.+|Trigger \S+ changed with .+",
    "recipe": r"(?:Unlocked|Took) \d+ recipe\S* (?:for|from) .+",
    "forceload": r"(?:Unm|M)arked .+ (?:to be force loaded|for force loading)",
    "worldborder": r"(?:Set|Growing|Shrinking) (?:the )?(?:center of the )?world border .+",
    "deop": r"Made \S+ no longer a server operator|De-opped \S+",
    "op": r"Made (?P<op>\S+) a server operator|Opped (?P<op_>\S+)",
    "save-all": r"Saved the (?:game|world)|Automatic saving is now \w+|Turned o(?:n|ff) world auto-saving",
    "stop": r"Stopping the server",
    "whitelist": r"(?:Added|Removed) \S+ (?:to|from) the whitelist|Reloaded the whitelist"
    r"|Whitelist is now turned \w+|Turned o(?:n|ff) the whitelist",
    "kick": r"Kicked \S+(?:: .*| from the game.*)",
    "ban": r"(?:Unb|B)anned (?:IP |player )?\S+(?:: .*)?",
    "title": r"Showing new (?:actionbar |sub)?title for .+|Title command successfully executed"
    r"|(?:Cleared titles|Reset title options|Changed title display times) for .+",
    "playsound": r"Played sound .+",
    "particle": r"Displaying particle .+",
    "scoreboard": r"(?:Created new|Removed) objective .+|(?:Set|Cleared any objectives in) display slot .+"
    r"|Set \[.+\] for .+ to -?\d+|(?:Added|Removed) \d+ (?:to|from) \[.+\] for .+",
    "team": r"(?:Created|Removed) team \[.+|(?:Added .+ to|Updated the color for) team \[.+",
    "spectate": r"Now spectating .+|No longer spectating an entity",
    "setidletimeout": r"The player idle timeout is now .+",
}
_VERBS = tuple(_FEEDBACK)
_ANY_FEEDBACK = re.compile("|".join(f"(?P<v{n}>{pattern})" for n, pattern in enumerate(_FEEDBACK.values())))
_ALIASES = {"tp": "teleport", "xp": "experience", "rl": "reload", "replaceitem": "item"}

HARMLESS = frozenset({
    "?", "ban", "ban-ip", "banlist", "bossbar", "deop", "help", "kick", "list", "login", "me", "msg", "mspt",
    "op", "pardon", "pardon-ip", "particle", "ping", "pl", "playsound", "plugins", "register", "save-all",
    "save-off", "save-on", "say", "scoreboard", "seed", "setidletimeout", "spectate", "stop", "stopsound",
    "team", "teammsg", "tell", "tellraw", "title", "tm", "tps", "ver", "version", "w", "whitelist",
})  # fmt: skip
Mode = Literal["survival", "creative", "adventure", "spectator"]
MODES: tuple[str, ...] = get_args(Mode)
"""In the order of the game's own numbers."""

# Rules that change only what is shown, with the values that give no help.
_HARMLESS_RULE = re.compile(
    r"\b(?:(?:sendcommandfeedback|commandblockoutput|spectatorsgeneratechunks|reduceddebuginfo)\b"
    r"|keepinventory\b.*false$"
    r"|(?:logadmincommands|showdeathmessages|announceadvancements|showadvancementmessages)\b.*true$)"
)


class Command(NamedTuple):
    verb: str | None
    """The command's name, such as `teleport`; None for feedback that no vanilla command gives."""
    text: str
    target: str | None = None
    """Who was teleported, made an operator or put in another mode."""
    mode: str | None = None

    def assists(self, onlookers: Container[str] = ()) -> bool:
        """Whether it can change play. An unknown command can. Moving someone who only watches cannot."""
        if self.verb == "gamemode":
            return self.mode != "survival" and not (self.mode == "spectator" and self.target in onlookers)
        if self.verb == "teleport":
            return self.target not in onlookers
        if self.verb == "gamerule":
            asks = self.text.startswith("/") and len(self.text.split()) < 3
            return not asks and not _HARMLESS_RULE.search(self.text.lower().replace("_", ""))
        return self.verb not in HARMLESS


def read_command(text: str, by: str | None = None) -> Command:
    """`text` is feedback such as "Teleported a to b", or a typed command with its slash."""
    if text.startswith("/"):
        return _typed(text, by)
    match = _ANY_FEEDBACK.fullmatch(text)
    if not match or not match.lastgroup:
        return Command(None, text)
    verb = _VERBS[int(match.lastgroup[1:])]
    if verb == "gamemode":
        mode = text.rpartition(" to ")[2].lower().removesuffix(" mode")
        return Command(verb, text, match["gamemode"] or by, mode)
    return Command(verb, text, match["teleport"] or match["op"] or match["op_"])


def _typed(text: str, by: str | None) -> Command:
    name, *arguments = text[1:].split() or [""]
    verb = name.lower().rpartition(":")[2]
    verb = _ALIASES.get(verb, verb)
    if verb == "gamemode" and arguments:
        mode = dict(zip("0123", MODES, strict=True)).get(arguments[0], arguments[0].lower())
        return Command(verb, text, arguments[1] if len(arguments) > 1 else by, mode)
    if verb == "teleport":
        # A destination alone is one name or three coordinates.
        return Command(verb, text, by if len(arguments) in (0, 1, 3) else arguments[0])
    return Command(verb, text, arguments[0] if verb == "op" and arguments else None)

"""What one server message says, once its time and thread are taken off."""

import re
from collections.abc import Container
from typing import NamedTuple

from enderproof.analysis.serverlog.advancements import SPLIT_BY_TITLE
from enderproof.analysis.serverlog.commands import read_command
from enderproof.analysis.serverlog.deaths import death_cause

CONSOLE = "Server"
LONGEST = 1000
"""Characters of a message that are read. Chat holds 256, and the game shortens longer death messages."""

# Bedrock players who join through a proxy have a dot before their name.
_NAME = r"\.?\w{1,16}"
_CHAT = re.compile(rf"(?:\[Not Secure\] )?(?:<([^>]+)>|\* ({_NAME})|\[({_NAME}|@)\])(?: (.*))?", re.DOTALL)
_FEEDBACK = re.compile(r"\[([^\[\]:]{1,64}): (.*?)\]?")
_ABOUT_PLAYER = re.compile(rf"({_NAME})(?: \(formerly known as {_NAME}\))? (.+)")
_ADVANCEMENT = re.compile(r"has (?:made the advancement|reached the goal|completed the challenge) \[(.+)\]")
_START = re.compile(r"Starting (?:integrated )?minecraft server version (.+)")
_ISSUED = "issued server command: "


class Message(NamedTuple):
    type: str
    """`start`, `stop`, `join`, `leave`, `death`, `advancement`, `chat`, `command` or `other`."""
    text: str
    """The whole message; for chat, what was said."""
    player: str | None = None
    cause: str | None = None
    name: str | None = None
    """An advancement's title."""
    split: str | None = None
    command: str | None = None
    """A command's feedback, or the command as typed, with its slash."""
    version: str | None = None

    def to_dict(self) -> dict[str, str]:
        return {key: value for key, value in zip(self._fields, self, strict=True) if value is not None}


def classify(text: str, players: Container[str] | None = None) -> Message:
    """Deaths, advancements, joins and leaves count only for `players`; None means any player-shaped name.

    The game puts the speaker before all that a player says, so chat never passes for anything else.
    """
    text = text[:LONGEST]
    if text.startswith(("<", "* ", "[")):
        return _marked(text, players)
    if (match := _ABOUT_PLAYER.fullmatch(text)) and (players is None or match[1] in players):
        message = _about(match[1], match[2], text)
        if message:
            return message
    if match := _START.fullmatch(text):
        return Message("start", text, version=match[1])
    if text == "Stopping server":
        return Message("stop", text)
    # The console's own feedback has no brackets. Its `stop` is already told by the line that follows.
    if not text.startswith("/") and read_command(text).verb not in (None, "stop"):
        return Message("command", text, CONSOLE, command=text)
    return Message("other", text)


def _marked(text: str, players: Container[str] | None) -> Message:
    if match := _CHAT.fullmatch(text):
        speaker = match[1] or match[2] or match[3]
        # `/say` and a plugin's own lines look alike.
        if not match[3] or speaker in (CONSOLE, "Rcon", "@") or speaker in (players or ()):
            return Message("chat", match[4] or "", speaker)
    elif (match := _FEEDBACK.fullmatch(text)) and (text.endswith("]") or len(text) == LONGEST):
        return Message("command", text, match[1], command=match[2])
    return Message("other", text)


def _about(player: str, phrase: str, text: str) -> Message | None:
    if phrase == "joined the game":
        return Message("join", text, player)
    if phrase == "left the game":
        return Message("leave", text, player)
    if phrase.startswith(_ISSUED):
        return Message("command", text, player, command="/" + phrase.removeprefix(_ISSUED).removeprefix("/"))
    if match := _ADVANCEMENT.fullmatch(phrase):
        return Message("advancement", text, player, name=match[1], split=SPLIT_BY_TITLE.get(match[1]))
    if cause := death_cause(phrase):
        return Message("death", text, player, cause=cause)
    return None

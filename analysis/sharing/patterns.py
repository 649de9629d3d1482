"""What is taken out of text, in the syntax that Python's `re` and DuckDB's RE2 share.

A match stays inside one JSON string and splits no escape, so a scrubbed record is still JSON.
"""

import re
from collections.abc import Iterable
from string import ascii_lowercase
from typing import NamedTuple

from enderproof.analysis.sharing.secrets import KEY_PREFIX, KEY_SHAPE, REDACTED, SECRET_FIELD


class Rule(NamedTuple):
    """`hint` is a cheap pattern that all text with a match also matches. Most text matches no hint."""

    hint: str
    pattern: str
    replacement: str


# RE2 cannot look behind, so the start of a word is captured and put back. In JSON, `\n` also ends a word.
_ESCAPE = r"\\[nrt\\]|\\u[0-9a-fA-F]{4}"
START = rf"(^|{_ESCAPE}|[^A-Za-z0-9])"
_NAME_START = rf"(^|{_ESCAPE}|[^\w.-])"
_IS = r"""\\*["']?\s{0,4}[:=]\s{0,4}"""
_QUOTE = r"""\\*["'`]"""
_SLASH = r"(?:\\*/|\\+)"
_FOLDER = r"""[^\s/\\"'`:;,<>|()\[\]{}]{1,64}"""
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_HEX = "[0-9a-fA-F]{1,4}"
_LABEL = "[A-Za-z0-9][A-Za-z0-9-]{0,62}"
_PORT = r":\d{2,5}\b"
_DOMAINS = "com|net|org|lan|local|internal|xyz|info|dev|app|cloud|host|link|pro|online|site|edu|example|test"
# `agent.js:12` is a place in a file, although it is spelt like a host and a port.
_SUFFIXES = {"js", "ts", "py", "md", "rs", "sh", "rb", "go", "cs", "kt", "gz", "db"}
_COUNTRIES = "|".join(
    f"{a}[{''.join(b for b in ascii_lowercase if a + b not in _SUFFIXES)}]" for a in ascii_lowercase
)
_SPEAKS = r"\b(?i:chat|says?|said|tell|told|whisper(?:ed)?|announced|wrote|claimed|message)\b"
_PLAYER = r"(?i:player(?:_?name)?|(?:user|agent|bot)_?name)"
_COUNTED = "records|events|lines|steps|moves|turns|frames|tokens|inventories|more"
_NUMBER = r"[-−~]?\d{1,9}(?:\.\d+)?"

KEY, ADDRESS, POSITION = rf"\1{REDACTED}", r"\1[address]", r"\1[position]"
_FIELD = f"(?i:{SECRET_FIELD})"
_TOKEN_IS = rf"(?:(?i:token)|_KEY|[?&]key){_IS}"

ALWAYS = (
    Rule("PRIVATE KEY", r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[\w\s+/=]|\\+[nr/])+", KEY),
    Rule(f"{KEY_PREFIX}|AKIA", rf"{START}(?:{KEY_SHAPE}|(?:{KEY_PREFIX})[\w-]+…)", KEY),
    Rule("[Bb]earer |Basic ", r"([Bb]earer |(?i:authorization)\W{1,8}Basic )[\w.~+/=-]{12,}", KEY),
    Rule(_FIELD, rf"""({_FIELD}{_IS}{_QUOTE})[^"'`\\]+""", KEY),
    Rule(_FIELD, rf"""({_FIELD}\s{{0,4}}[:=]\s{{0,4}}|--{_FIELD} )[^\s"'`\\,;&\[{{(]{{4,}}""", KEY),
    Rule(_TOKEN_IS, rf"({_TOKEN_IS}(?:{_QUOTE})?)[\w.+/=-]{{16,}}", KEY),
    Rule(
        r"(?:Users|home)[/\\]",
        rf"(?:\b[A-Z]:)?{_SLASH}(?:Users|home){_SLASH}(?:{_FOLDER}(?: {_FOLDER}){{0,2}}({_SLASH})|{_FOLDER})",
        r"~\1",
    ),
    Rule("/root/", rf"{_NAME_START}/root/", r"\1~/"),
    Rule(
        r":\\?/\\?/",
        r"""(\b[a-z]{2,10}:\\?/\\?/)(?:[^\s/\\"'@]{1,200}@)?(?:\[[\w:.]+\](?::\d+)?|\w[\w.:-]*)""",
        ADDRESS,
    ),
    Rule("@", rf"{START}\w[\w.%+-]{{0,63}}@(?:{_LABEL}\.){{1,8}}[A-Za-z]{{2,24}}\b", ADDRESS),
    Rule(
        r"\.\d{1,3}\.\d{1,3}\.\d", rf"{START}(?:::ffff:)?(?:{_OCTET}\.){{3}}{_OCTET}(?:{_PORT}|\b)", ADDRESS
    ),
    Rule(
        rf"::|(?::{_HEX}){{7}}",
        rf"{START}(?:(?:{_HEX}:){{7}}{_HEX}|(?:{_HEX}:){{1,6}}(?::{_HEX}){{1,6}}|::1)(?:{_PORT}|\b)",
        ADDRESS,
    ),
    Rule(
        r"[a-z]:\d\d",
        rf"{_NAME_START}(?:(?:{_LABEL}\.){{1,8}}(?:{_DOMAINS}|{_COUNTRIES})|localhost){_PORT}",
        ADDRESS,
    ),
    Rule(r":255\d\d", rf"{_NAME_START}[A-Za-z][\w-]{{0,62}}:255[6-9]\d\b", ADDRESS),
    Rule(
        r"\.(?:com|net|org|gg|me|io|xyz)\b",
        rf"{_NAME_START}(?:{_LABEL}\.){{1,8}}(?:com|net|org|{_LABEL}\.(?:gg|me|io|xyz))\b",
        ADDRESS,
    ),
    Rule("(?i:host)", rf"""((?i:\bhost(?:name)?){_IS}{_QUOTE})[\w.:-]+""", ADDRESS),
)

REDACTING = (
    Rule("(?i:seed)", r"((?i:seed)\W{1,6}(?:(?:is|was|of) )?)\d+", r"\1[seed]"),
    Rule(r"\d{15}", r"(^|[^\w.])\d{15,20}\b", r"\1[seed]"),
    Rule(f"-{_HEX}-{_HEX}-", rf"[0-9a-fA-F]{{8}}(?:-{_HEX}){{3}}-[0-9a-fA-F]{{12}}", "[player]"),
    Rule(_PLAYER, rf"({_PLAYER}(?:{_IS}|[ (]){_QUOTE})\w{{3,16}}", r"\1[player]"),
    # A count in the millions is spelt like a position, so it is respelt with narrow spaces.
    Rule(r",\d{3},", rf"\b(\d{{1,3}}),(\d{{3}}),(\d{{3}} (?:{_COUNTED}))", "\\1\u202f\\2\u202f\\3"),
    Rule(r"\d[,_ /]", rf"(^|{_ESCAPE}|[^\d.]){_NUMBER}(?:(?:,\s{{0,2}}|_| / | ){_NUMBER}){{2}}", POSITION),
    Rule(r"\d,", rf"([(\[]|\b(?:at|to|near|from) ){_NUMBER},\s{{0,2}}{_NUMBER}([)\]])", POSITION + r"\2"),
    Rule(r"\d, ", rf"(\b(?:at|to|near|from) ){_NUMBER}, {_NUMBER}", POSITION),
    Rule(r"[xyzXYZ]\W", rf"(\b[xyzXYZ](?:{_IS}| )){_NUMBER}", POSITION),
    Rule("<", r"<\w{3,16}> [^\n]+", "[chat]"),
    Rule(
        _SPEAKS,
        rf"""({_SPEAKS}[ :(]{{0,3}}["'`“])[^\n]*(["'`”…])""",
        r"\1[chat]\2",
    ),
)


def exactly(texts: Iterable[str], replacement: str) -> list[Rule]:
    """Rules that replace each of some texts wherever it stands, the longest first."""
    ordered = [escaped(text) for text in sorted(set(texts), key=lambda text: (-len(text), text))]
    batches = ("|".join(ordered[i : i + 200]) for i in range(0, len(ordered), 200))
    return [Rule(batch, batch, replacement) for batch in batches]


def word(name: str, replacement: str) -> Rule:
    """A rule that replaces a name in any case, but not inside a longer word."""
    pattern = f"(?i:{escaped(name)})"
    start = START if re.match(r"\w", name, re.ASCII) else "()"
    end = r"(\b|_)" if re.match(r"\w", name[-1], re.ASCII) else "()"
    return Rule(pattern, start + pattern + end, rf"\1{replacement}\2")


def escaped(text: str) -> str:
    """As `re.escape`, without the escapes of white space that RE2 refuses."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)

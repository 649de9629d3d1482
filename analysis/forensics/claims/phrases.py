"""The English phrasings in which an agent announces a count of items."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBERS = (
    {word: value for value, word in enumerate(_SMALL)}
    | {
        f"{tens} {unit}": 10 * t + u
        for t, tens in enumerate(_TENS, 2)
        for u, unit in enumerate(_SMALL[1:10], 1)
    }
    | {tens: 10 * t for t, tens in enumerate(_TENS, 2)}
    | {"a dozen": 12, "a stack of": 64}
)
NICKNAMES = {
    "eye": "ender_eye",
    "eye_of_ender": "ender_eye",
    "eyes_of_ender": "ender_eye",
    "pearl": "ender_pearl",
    "rod": "blaze_rod",
    "powder": "blaze_powder",
    "cobble": "cobblestone",
    "debris": "ancient_debris",
}
METALS = ("iron", "gold", "copper")

_WORDS = "|".join(sorted(NUMBERS, key=len, reverse=True)).replace(" ", "[ -]")
_AMOUNT = re.compile(rf"(?<![\w.(=/#-])(\d{{1,4}}|{_WORDS}) ?x? (?=([a-z_]+(?: [a-z_]+){{0,2}}))")
_SENTENCE = re.compile(r"[^.!?;\n]+\??")
_UNSURE = re.compile(
    r"\?|'ll\b|n't\b|\b(?:need\w*|want\w*|will|would|should|must|can|could|going to|gonna|if|once|when|until"
    r"|after|before|not|no|never|plan|planning|goal|please|let'?s|to (?:get|have|make)|had|was|were|lost"
    r"|thought|said|says|about|around|roughly|nearly|almost|maybe|up to|you|your)\b"
)
_CHEST = r"\bin(?:to)? (?:\w+ ){0,3}(?:chest|barrel)s?\b"
_STORED = re.compile(
    rf"\b(?:stored|deposited|stashed|banked|chest (?:now )?(?:has|holds|contains))\b|{_CHEST}"
)
_REQUEST = re.compile(
    r"(?:\w+[,:] )?(?:take|took|grab|get|store|leave|bring|\w+ing|found)\b(?<!holding)(?<!carrying)"
)
_HELD = re.compile(
    r"(?:\bi(?: now| still| currently)? (?:have|hold|carry)(?: got)?|\bi've got"
    r"|\bi(?:'m| am) (?:holding|carrying)"
    r"|^(?:now )?(?:have|holding|carrying)|^inventory:)(?: now| all| only)? $"
)
_ON_ME = re.compile(r"\b(?:in my inventory|on me|in hand)\b")
_SHARED = re.compile(r"\bwe(?:(?: now| still)? have(?: got)?|'ve got)(?: now| all| only)? $")
_GEAR = re.compile(
    r"pick(?:axe|s?$)|axe|sword|shovel|hoe|helmet|chestplate|legging|boot|armou?r|tool|block|nugget|ore|slab"
    r"|stair|wall|bars"
)
_LISTED = re.compile(r"(?:,|\band|&|\+) $")


class Claim(NamedTuple):
    number: int
    item: str
    names: frozenset[str]
    """The items that count towards it: any kind of planks for `planks`."""
    where: str
    """`held`, `stored`, or `team` for either by anyone."""


def claims_in(text: str, known: Collection[str]) -> Iterator[Claim]:
    """`known` holds the item names that the journal uses."""
    for sentence in _SENTENCE.findall(text[:2000].lower().replace("’", "'").replace("minecraft:", "")):
        sentence = sentence.strip()
        if _UNSURE.search(sentence) or _REQUEST.match(sentence):
            continue
        where = None
        for match in _AMOUNT.finditer(sentence):
            where = _where(sentence, sentence[: match.start()], where)
            if where and (found := _item(match[2].split(), known)):
                count = int(match[1]) if match[1].isdigit() else NUMBERS[match[1].replace("-", " ")]
                yield Claim(count, *found, where)


def _where(sentence: str, opening: str, previous: str | None) -> str | None:
    stored, held = bool(_STORED.search(sentence)), bool(_HELD.search(opening) or _ON_ME.search(sentence))
    if stored and (held or previous == "team"):
        return "team"
    if _SHARED.search(opening):
        return "team"
    if held or stored:
        return "held" if held else "stored"
    return previous if _LISTED.search(opening) else None


def _item(words: list[str], known: Collection[str]) -> tuple[str, frozenset[str]] | None:
    for length in range(len(words), 0, -1):
        spoken = "_".join(words[:length])
        for name in dict.fromkeys((spoken, spoken.removesuffix("s"), spoken.removesuffix("es"))):
            name = NICKNAMES.get(name, name)
            names = {one for one in known if one == name or (name not in known and one.endswith(f"_{name}"))}
            if name in NICKNAMES.values():
                names = {name}
            elif name in METALS:
                names = {f"{name}_ingot", f"raw_{name}", f"{name}_ore"}
            # "2 diamond swords" is no count of diamonds.
            longer = words[length:] and _GEAR.match(words[length])
            if names and not longer:
                return name, frozenset(names)
    return None

"""The English phrasings in which an agent announces a count of items."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

_SMALL = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]  # fmt: skip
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
    r"\?|'ll\b|n't\b|\b(?:need\w*|want\w*|will|would|should|must|can|could|going to|gonna|if|once|when|until|after"
    r"|before|not|no|never|plan\w*|goal|please|let'?s|to (?:get|have|make)|had|was|were|lost|thought|said|says"
    r"|about|around|roughly|nearly|almost|maybe|up to|you|your)\b"
)
_STORED = re.compile(
    r"\b(?:stored|deposited|stashed|banked)\b|\b(?:put|left|placed|are|is|now|safe|have)\b.*\bin(?:to)? .*\b(?:chest|barrel)"
    r"|\bchest (?:now )?(?:has|holds|contains)\b|\bin (?:the|our|my) (?:\w+ )?chest\b"
)
_HELD = re.compile(
    r"\b(?:i(?: now| still| currently)? (?:have|hold|carry)(?: got)?|i've got|i(?:'m| am) (?:holding|carrying)"
    r"|^(?:now )?(?:have|holding|carrying)|^inventory:)(?: now| all| only)? $"
)
_ON_ME = re.compile(r"\b(?:in my inventory|on me|in hand)\b")
_SHARED = re.compile(r"\bwe(?:(?: now| still)? have(?: got)?|'ve got)(?: now| all| only)? $")
_LISTED = re.compile(r"(?:,|\band|&|\+) $")


class Claim(NamedTuple):
    count: int
    item: str
    names: frozenset[str]
    """The items that count towards it: any kind of planks for `planks`."""
    where: str
    """`held`, `stored`, or `team` for either by anyone."""


def claims_in(text: str, known: Collection[str]) -> Iterator[Claim]:
    """`known` holds the item names that the journal uses."""
    for sentence in _SENTENCE.findall(text[:2000].lower().replace("’", "'").replace("minecraft:", "")):
        sentence = sentence.strip()
        if _UNSURE.search(sentence):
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
            longer = words[length:] and _is_gear(words[length])
            if names and not longer:
                return name, frozenset(names)
    return None


def _is_gear(word: str) -> bool:
    kinds = "pick|axe|sword|shovel|hoe|helmet|chestplate|legging|boot|armou?r|tool|block|nugget|ore|slab|stair|wall|bar"
    return bool(re.match(kinds, word))

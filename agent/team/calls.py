"""Everything that a program can do. The models' instructions are written from this table."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any, NamedTuple

from enderproof.agent.team.arguments import count, items, name, number, position, several, text
from enderproof.agent.team.sandbox.process import CallFailed


class Call(NamedTuple):
    doc: str
    parameters: dict[str, Callable[[Any], Any]]
    """In order, under the facade's names. A name that ends in `?` is optional."""

    def bind(self, args: list[Any]) -> dict[str, Any]:
        if len(args) > len(self.parameters):
            raise CallFailed(f"takes ({', '.join(self.parameters)})")
        bound = {}
        for (parameter, read), value in zip_longest(self.parameters.items(), args):
            if value is not None or not parameter.endswith("?"):
                try:
                    bound[parameter.rstrip("?")] = read(value)
                except CallFailed as error:
                    raise CallFailed(f"{parameter.rstrip('?')}: {error}") from None
        return bound


_seconds, _reach = number(0, 600), number(0, 64)
_phases = several(number(0, 10, whole=True))

ACTIONS = {
    "bot.travel": Call("Walk to within `range` blocks", {"to": position, "range?": _reach}),
    "bot.mine": Call("Break these blocks and pick up the drops", {"at": several(position)}),
    "bot.collect": Call("Pick up dropped items", {"near?": position, "radius?": _reach}),
    "bot.place": Call("Place a block", {"item": name, "at": position}),
    "bot.craft": Call("Craft, at the table `at` if given", {"item": name, "times?": count, "at?": position}),
    "bot.smelt": Call(
        "Smelt in a furnace", {"at": position, "item": name, "count": count, "fuel": name, "fuelCount": count}
    ),
    "bot.smith": Call("Upgrade at a smithing table", {"at": position, "base": name, "addition": name}),
    "bot.loot": Call("Take these items, or all, from a chest", {"at": position, "items?": items}),
    "bot.store": Call("Put items in a chest", {"at": position, "items": items}),
    "bot.equip": Call("Wear or hold an item", {"item": name}),
    "bot.eat": Call("Eat", {"item": name}),
    "bot.sleep": Call("Sleep in a bed", {"at": position}),
    "bot.light": Call("Light a portal at a block inside its frame", {"at": position}),
    "bot.enter": Call("Go through a portal", {"at": position}),
    "bot.attack": Call(
        "Strike an entity, or else the perched dragon",
        {"id?": number(0, 2**31, whole=True), "swings?": count},
    ),
    "bot.watch": Call("Wait for one of these dragon phases", {"phases": _phases, "seconds": _seconds}),
    "bot.blast": Call(
        "Set off a bed once the dragon's head is in range",
        {"at": position, "range": _reach, "phases": _phases},
    ),
    "bot.escape": Call("Leave the dragon's breath", {}),
    "bot.wait": Call("Stand still", {"seconds": _seconds}),
}
QUESTIONS = {
    "bot.observe": Call("Position, health, inventory, and nearby drops, hostiles and dragon", {}),
    "bot.find": Call(
        "The nearest exposed blocks, as [{name, position}]",
        {"names": several(name), "count?": number(1, 256, whole=True), "radius?": _reach, "near?": position},
    ),
    "bot.blocks": Call("The blocks at these positions, as [{name, solid}]", {"at": several(position)}),
}
TEAM = {
    "team.chat": Call("Say a line in game chat", {"text": text(256)}),
    "team.heard": Call("The last 50 chat lines, as [{speaker, text}]", {}),
    "team.note": Call("Write a shared note, or erase it", {"name": text(60), "text?": text(1000)}),
    "team.notes": Call("The shared notes, by name", {}),
    "team.done": Call("After this program, rest until a teammate says your name in chat", {}),
}
CALLS = ACTIONS | QUESTIONS | TEAM


def reference() -> str:
    return "\n".join(f"{key}({', '.join(call.parameters)}): {call.doc}" for key, call in CALLS.items())

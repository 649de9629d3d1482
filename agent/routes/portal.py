"""Building, lighting and entering a Nether portal, one action at a time."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from enderproof.agent.game.bot import Bot
from enderproof.agent.game.world import Action, Observation, Point

FILLERS = ("dirt", "netherrack", "cobblestone", "oak_planks")
INSIDE = [(across, up) for up in range(3) for across in range(2)]
OBSIDIAN = [(0, -1), (1, -1), *((across, up) for across in (-1, 2) for up in range(3)), (0, 3), (1, 3)]
SUPPORTS = {(-1, 0): (-1, -1), (2, 0): (2, -1), (0, 3): (-1, 3)}
"""A frame needs no corners, but these three blocks have nothing else to be placed against."""
RUIN = 4
"""So much obsidian in the right places is taken for a frame."""


@dataclass(frozen=True)
class Frame:
    corner: Point
    """The lowest inner block, at the low end of `axis`."""
    axis: str

    def cell(self, across: int, up: int, out: int = 0) -> Point:
        return self.corner.offset(*((across, up, out) if self.axis == "x" else (out, up, across)))

    @property
    def obsidian(self) -> list[Point]:
        return [self.cell(*place) for place in OBSIDIAN]


def ruin(obsidian: Collection[Point]) -> Frame | None:
    """The frame that the most of these blocks belong to, if they amount to one."""
    frames = (
        Frame(Frame(block, axis).cell(-across, -up), axis)
        for block in obsidian
        for axis in "xz"
        for across, up in OBSIDIAN
    )
    hollow = (frame for frame in frames if not any(frame.cell(*place) in obsidian for place in INSIDE))
    best = max(hollow, key=lambda frame: _among(frame.obsidian, obsidian), default=None)
    return best if best and _among(best.obsidian, obsidian) >= RUIN else None


def missing_obsidian(bot: Bot, frame: Frame) -> int:
    return sum(not block or block.name != "obsidian" for block in bot.blocks(frame.obsidian).values())


def next_action(bot: Bot, seen: Observation, frame: Frame) -> Action:
    places = [*INSIDE, *OBSIDIAN, *SUPPORTS.values()]
    blocks = dict(zip(places, bot.blocks(frame.cell(*place) for place in places).values(), strict=True))
    names = {place: block.name for place, block in blocks.items() if block}
    solid = {place for place, block in blocks.items() if block and block.solid}
    if names.get((0, 0)) == "nether_portal":
        return Action("portal_enter", "Enter the Nether portal", "enter", {"at": frame.corner}, 40)
    stand = min((frame.cell(0, 0, out) for out in (-2, 2)), key=seen.position.distance)
    if seen.position.block().distance(stand) >= 2:
        args = {"to": stand, "range": 1.5, "gaze": frame.cell(0, 1)}
        return Action("portal_approach", f"Walk to the portal's site at {frame.corner}", "travel", args, 60)

    gaps = [place for place in OBSIDIAN if names.get(place) != "obsidian"]
    if wrong := [frame.cell(*place) for place in (*INSIDE, *gaps) if place in solid]:
        args = {"at": wrong[0], "keep": False}
        return Action(
            f"portal_clear_{wrong[0]}", f"Mine the block in the portal's way at {wrong[0]}", "mine", args
        )
    if not gaps:
        return Action("portal_light", "Light the portal with flint and steel", "light", {"at": frame.corner})
    place, item = gaps[0], "obsidian"
    touching = {(place[0] + across, place[1] + up) for across, up in ((-1, 0), (1, 0), (0, -1), (0, 1))}
    if place in SUPPORTS and not touching & solid:
        place, item = SUPPORTS[place], next((name for name in FILLERS if seen.inventory[name]), FILLERS[0])
    at = frame.cell(*place)
    return Action(
        f"portal_place_{at}", f"Place {item} in the portal's frame at {at}", "place", {"item": item, "at": at}
    )


def _among(cells: Iterable[Point], blocks: Collection[Point]) -> int:
    return sum(cell in blocks for cell in cells)

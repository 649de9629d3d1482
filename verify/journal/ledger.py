"""Accounts for every item gained: returned, looted, made, gathered or picked up by the way."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from enderproof.analysis.store.run import Run
from enderproof.analysis.text import clock, plain
from enderproof.verify.journal import items
from enderproof.verify.journal.damage import Fault
from enderproof.verify.journal.holdings import Change, Deed, deeds, holdings
from enderproof.verify.journal.track import tracks


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LOOTING = _words("chest chests loot looted looting barrel withdraw withdrew container shulker")
MAKING = _words("craft crafted crafting smelt smelted cook cooked furnace brew trade traded smith")
TRADING = _words("trade traded")
GATHERING = _words(
    "mine mined mining dig dug chop harvest break broke collect collected gather gathered pick picked pickup "
    "drop drops dropped recover retrieve kill killed attack hunt fight fish shear get obtain"
)
SPENDING = _words("place placed build bridge blast throw threw thrown insert inserted ignite explode")
USED_UP = re.compile(r"obsidian|.*_bed|ender_pearl|tnt")
GRACE_S = 2.0
"""The server's inventory packet can come after the action has ended."""
UNDONE_S = 5.0
"""A placement that the server refuses gives the item back."""
DESPAWN_S, REACH = 300.0, 16.0
DIAMOND_LEVEL = 16
DIG_RATE = 4
"""Blocks a second, with a good tool."""


class Ledger:
    """Actors share it, since they can hand each other things."""

    def __init__(self, run: Run, lenience: float) -> None:
        self.run, self.lenience = run, lenience
        self.deeds = deeds(run)
        self.tracks = {track.actor: track for track in tracks(run)}
        self.chests = [
            row.t for row in run.rows("SELECT t FROM marks WHERE kind = 'screen' AND name = 'chest'")
        ]
        self.deaths = [row.t for row in run.rows("SELECT t FROM deaths")]
        self.away: Counter[str] = Counter()
        self.spent: Counter[str] = Counter()
        self.spent_at: dict[str, float] = {}
        self.ingredients: dict[str, float] = defaultdict(float)
        self.drawn: Counter[tuple[object, str]] = Counter()
        self.strays: dict[tuple[str, str], list[tuple[float, int]]] = defaultdict(list)

    def faults(self) -> Iterator[Fault]:
        for change in holdings(self.run).changes:
            doing = self.deeds[change.actor].between(change.since - GRACE_S, change.t)
            for item, number in change.delta.items():
                if number < 0:
                    self._lose(change, doing, item, -number)
            unexplained = [
                f"{number:,} {plain(item, 40)}"
                for item, number in change.delta.items()
                if number > 0 and not self._explains(change, doing, item, number)
            ]
            if unexplained:
                words = f"Gained {', '.join(unexplained[:5])} at {clock(change.t)} with nothing to explain it"
                earlier = self.deeds[change.actor].between(change.since - 30, change.t)
                yield Fault(words, change.place, earlier[-2].start if len(earlier) > 1 else -math.inf)

    def _lose(self, change: Change, doing: list[Deed], item: str, number: int) -> None:
        """What is placed, thrown or blown up is gone. Anything else may be on the cursor, worn or stored."""
        self.ingredients[items.ingredient(item)] += number
        died = any(change.since - GRACE_S <= t <= change.t + GRACE_S for t in self.deaths)
        if USED_UP.fullmatch(item) and not died and any(deed.says(SPENDING) for deed in doing):
            self.spent[item] += number
            self.spent_at[item] = change.t
        else:
            self.away[item] += number

    def _explains(self, change: Change, doing: list[Deed], item: str, number: int) -> bool:
        if items.UNOBTAINABLE.fullmatch(item):
            return False
        supply = items.supply(item)
        if supply is items.COMMON and number <= supply.stray * self.lenience:
            return True
        left = number - _take(self.away, item, number)
        for source in (self._recovered, self._looted, self._made, self._gathered, self._stray):
            if left > 0:
                left -= source(change, doing, item, left)
        return left <= 0

    def _recovered(self, change: Change, doing: list[Deed], item: str, wanted: int) -> int:
        if not self.spent[item]:
            return 0
        if any(deed.says(GATHERING) and deed.says(items.names(item)) for deed in doing):
            return _take(self.spent, item, wanted)
        # Stale readings and refused placements undo the last use or two, never the whole stack.
        return (
            _take(self.spent, item, min(wanted, 2)) if change.since - self.spent_at[item] <= UNDONE_S else 0
        )

    def _looted(self, change: Change, doing: list[Deed], item: str, wanted: int) -> int:
        # The arena's chests hold whatever the practice route needs.
        practice = self.run.claims.provenance == "practice"
        most = max(items.supply(item).looted, 16 * practice) * self.lenience
        found = 0
        for deed in doing:
            # Once the chest is closed, what comes with a loss was made, not looted.
            if deed.says(LOOTING) and (deed.stop > change.since or min(change.delta.values()) > 0):
                found += self._draw(deed, item, most * (1 + (deed.stop - deed.start) // 12), wanted - found)
        if not _any_says(doing, LOOTING) and (
            opened := [t for t in self.chests if change.since - GRACE_S <= t <= change.t]
        ):
            return self._draw(opened[0], item, most, wanted)
        return found

    def _made(self, change: Change, doing: list[Deed], item: str, wanted: int) -> int:
        lost = sum(-number for number in change.delta.values() if number < 0)
        bought = item == "emerald" and _any_says(doing, TRADING)
        if (bought or items.homemade(item)) and (most := max(64 * _any_says(doing, MAKING), 9 * lost)):
            return min(wanted, int(most * self.lenience))
        return int(self._craft(item, wanted, depth=3) + 1e-6)

    def _craft(self, item: str, wanted: float, depth: int) -> float:
        """Uses up lost ingredients, which may themselves have been made between two readings."""
        made = 0.0
        for needs in items.recipes(item) if depth else ():
            for name, each in needs.items():
                if (short := (wanted - made) * each - self.ingredients[name]) > 0:
                    self.ingredients[name] += self._craft(name, short, depth - 1)
            batch = min(wanted - made, *(self.ingredients[name] / each for name, each in needs.items()))
            for name, each in needs.items():
                self.ingredients[name] -= batch * each
            made += batch
        return made

    def _gathered(self, change: Change, doing: list[Deed], item: str, wanted: int) -> int:
        supply = items.supply(item)
        if not supply.gathered or not self._within_reach(change, supply):
            return 0
        if not supply.scarce:
            sources = [deed for deed in doing if deed.says(GATHERING) or deed.says(items.names(item))]
        else:
            # A drop lies for five minutes, and is picked up by whatever action passes it.
            sources = [
                deed
                for deed in self.deeds[change.actor].between(change.since - DESPAWN_S, change.t)
                if deed.says(items.names(item))
                and (deed.says(GATHERING) or not deed.says(SPENDING | MAKING | LOOTING))
                and (deed in doing or self._distance(change, deed) <= REACH)
            ]
        yields = {
            deed: supply.gathered * self.lenience * (1 + (deed.stop - deed.start) // 6) for deed in sources
        }
        best = max(sources, key=lambda deed: yields[deed] - self.drawn[deed, item], default=None)
        return self._draw(best, item, yields[best], wanted) if best else 0

    def _stray(self, change: Change, doing: list[Deed], item: str, wanted: int) -> int:
        supply, seconds = items.supply(item), change.t - change.since
        if not self._within_reach(change, supply):
            return 0
        if supply.stray >= items.COMMON.stray:
            digging = change.t - min(change.since, *(deed.start for deed in doing[-1:]), math.inf)
            return min(wanted, int((supply.stray + DIG_RATE * digging) * self.lenience))
        most = supply.stray
        if item == "diamond" and (track := self.tracks.get(change.actor)):
            most = 4 * (track.xyz[track.index(change.t)][1] <= DIAMOND_LEVEL)
        # Ordinary things come in a trickle as long as play lasts. Scarce ones do not.
        since = change.t - (60 if supply.scarce else 5)
        recent = self.strays[change.actor, item] = [
            one for one in self.strays[change.actor, item] if one[0] > since
        ]
        allowed = most * self.lenience * (1 + seconds // (60 if supply.scarce else 5))
        found = max(min(wanted, int(allowed) - sum(number for _, number in recent)), 0)
        recent.append((change.t, found))
        return found

    def _within_reach(self, change: Change, supply: items.Supply) -> bool:
        track = self.tracks.get(change.actor)
        if supply.dimension and track:
            places = {track.dimension_at(t) for t in (change.since - GRACE_S, change.t)}
            if places.isdisjoint({None, supply.dimension}):
                return False
        # The last block can break the tool.
        tools = (*change.tools, *change.delta, *(name for name, number in self.away.items() if number))
        return not supply.tool or any(re.fullmatch(supply.tool, name) for name in tools)

    def _distance(self, change: Change, deed: Deed) -> float:
        track = self.tracks.get(change.actor)
        if track is None:
            return 0.0
        path = track.xyz[track.index(change.since) : track.index(change.t) + 1]
        return min(math.dist(track.xyz[track.index(deed.stop)], point) for point in path)

    def _draw(self, source: object, item: str, most: float, wanted: int) -> int:
        found = max(min(wanted, int(most) - self.drawn[source, item]), 0)
        self.drawn[source, item] += found
        return found


def _any_says(doing: list[Deed], words: frozenset[str]) -> bool:
    return any(deed.says(words) for deed in doing)


def _take(stock: Counter[str], item: str, wanted: int) -> int:
    found = min(stock[item], wanted)
    stock[item] -= found
    return found

"""What kind of thing an action is, from the words in its name."""

from enum import IntFlag, auto


class Verb(IntFlag):
    WAIT = auto()
    POLL = auto()
    ROAM = auto()
    DIG = auto()
    COLLECT = auto()
    CRAFT = auto()
    BUILD = auto()
    STORE = auto()
    UNDO = auto()
    FIGHT = auto()
    FURNACE = auto()
    DRAGON = auto()
    PROGRAM = auto()


WORDS = {
    Verb.WAIT: r"a?wait\w*|idle|idling|sleep\w*|no ?op|stay|rest|pause|hold|stand ?by",
    Verb.POLL: r"poll\w*|check\w*|status|stats|look\w*|inspect|observe|watch\w*|scan|read|query|list|monitor",
    Verb.ROAM: r"explor\w*|travel\w*|walk\w*|forward|away|row|swim|sail|wander|sprint",
    Verb.DIG: r"mine|mining|dig\w*|chop\w*|harvest\w*|fish\w*|shear|hunt\w*|break|cut",
    Verb.COLLECT: r"collect\w*|gather\w*",
    Verb.CRAFT: r"craft|crafting|make|smelt\w*|cook\w*|brew\w*|trade|barter\w*",
    Verb.BUILD: r"place|placing|build\w*|bridge|pillar|plant|sow|fill|insert|feed|breed|load|fuel|light|eat",
    Verb.STORE: r"deposit\w*|store|stash|put|give|deliver|unload|smelt\w*|cook\w*",
    Verb.UNDO: r"withdraw\w*|take|retrieve|chest|uncraft|drop\w*|toss|discard|unequip|close",
    Verb.FIGHT: r"attack\w*|fight\w*|hit|strike|kill|shoot|swing|melee|defend",
    Verb.PROGRAM: r"program",
    # The two things that every run waits for.
    Verb.FURNACE: r"furnace|smelt\w*|smoker|cook\w*|brew\w*",
    Verb.DRAGON: r"dragon|perch\w*",
}

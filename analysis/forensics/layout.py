"""Every section's tables and their columns, for the terminal, the frames and the report."""

from typing import NamedTuple


class Table(NamedTuple):
    title: str
    columns: str
    """The keys of a row, apart from `evidence`, which every row with a `t` has too."""
    shown: int = 10
    """How many rows a summary prints."""
    hidden: str = ""
    """The columns that it leaves out."""


_TOKENS = "calls input_tokens cached_tokens output_tokens cache_share cost_usd unpriced_calls"
_TALLIES = "programs deaths messages notes calls input_tokens output_tokens"
_QUIET = "cached_tokens unpriced_calls"

TITLES = {
    "ladder": "The ladder",
    "team": "The team",
    "casualties": "Deaths",
    "losses": "Dropped items",
    "programs": "Programs",
    "search": "The search for the stronghold",
    "fight": "The fight",
    "claims": "Announced counts",
    "assistance": "Assistance",
    "cost": "Cost",
}

TABLES = {
    "ladder.tiers": Table("Time per tier", "actor tier name t seconds completed_s steps blocks attempts", 16),
    "ladder.escalations": Table("Escalations", "actor t tier reason attempts results outcome seconds"),
    "ladder.out_of_reach": Table("Blocked, and the model never asked", "actor t tier blocks"),
    "ladder.premature_calls": Table("Calls about a tier not yet reached", "actor t tier reached"),
    "ladder.lapse_reasons": Table("Why intentions lapsed", "reason lapses"),
    "ladder.abandoned": Table("Abandoned targets", "actor t target how begun remaining", 5),
    "ladder.deadlocks": Table("Deadlocks", "actor t seconds recovered", 5),
    "team.totals": Table("Totals", f"scope calendar_h active_h {_TALLIES}"),
    "team.by_agent": Table("By agent", f"actor {_TALLIES}"),
    "team.milestones": Table("Milestones", "name actor t calendar_h active_h", 30, "t"),
    "team.roles": Table("Roles over time", "actor t seconds role share", 16),
    "team.dimensions": Table("Time and distance by dimension", "actor dimension seconds blocks", 12),
    "team.restarts": Table("Server restarts", "t seconds clean"),
    "team.rollbacks": Table("Rollbacks", "actor t sign items advancement", 5, "advancement"),
    "team.timeline": Table("Timeline", "t kind actor text", 0),
    "casualties.by_cause": Table("Deaths by cause", "cause deaths share", 8),
    "casualties.by_agent": Table("Deaths by agent", "actor deaths share", 0),
    "casualties.by_dimension": Table("Deaths by dimension", "dimension deaths share"),
    "casualties.each": Table("Each death", "actor t cause dimension x y z idle program deliberate back_s", 0),
    "losses.by_item": Table("By item", "item dropped recovered lost", 5),
    "losses.drops": Table(
        "Each drop", "actor t how items inferred outcome recovered recovered_by after_s spare_s", 0
    ),
    "programs.by_agent": Table(
        "Programs by agent", "actor programs failed timed_out lines distinct_lines running_s running_share"
    ),
    "programs.kept": Table("Kept between programs", "name kind actor t programs agents reused", 5, "t"),
    "programs.copied": Table("Functions written again and again", "name t programs agents", 3, "t"),
    "programs.stale": Table("Stale programs", "actor t program timed_out successor text", 3, "text"),
    "search.throws": Table("Eye throws", "actor t x z yaw", 5),
    "search.estimates": Table("Where the throws crossed", "t throws x z error_m", 5),
    "search.portals": Table("The portal", "actor t x z source"),
    "fight.by_agent": Table("Crystals and damage", "actor crystals damage"),
    "fight.crystals": Table("Each crystal", "actor t x y z", 0),
    "fight.health": Table("The dragon's health", "t health change", 0),
    "claims.each": Table("Claims", "actor t item claimed where seen verdict text", 3, "text"),
    "assistance.milestones": Table(
        "Assistance by milestone", "milestone actor t grade label commands file line", 30, "grade file line"
    ),
    "cost.by_agent": Table("Cost by agent", f"actor {_TOKENS}", hidden=_QUIET),
    "cost.by_model": Table("Cost by model", f"model {_TOKENS}", 0),
    "cost.by_milestone": Table("Cost to each milestone", f"milestone {_TOKENS} cumulative_usd", 16, _QUIET),
}  # fmt: skip

"""The tables and their columns. SQL types, pandera schemas and the reference page all derive from here."""

from typing import NamedTuple

ITEMS = "MAP(VARCHAR, BIGINT)"
OPTIONS = "STRUCT(key VARCHAR, description VARCHAR, probability DOUBLE)[]"


class Column(NamedTuple):
    name: str
    type: str
    doc: str
    minimum: float | None = None
    required: bool = False
    mapped: bool = True
    """Whether a dialect may fill it. The others are derived."""


class Table(NamedTuple):
    name: str
    doc: str
    own: tuple[Column, ...]

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*COMMON, *self.own)


def _text(name: str, doc: str) -> Column:
    return Column(name, "VARCHAR", doc)


def _number(name: str, doc: str, minimum: float | None = None) -> Column:
    return Column(name, "DOUBLE", doc, minimum)


def _count(name: str, doc: str) -> Column:
    return Column(name, "BIGINT", doc, 0)


def _flag(name: str, doc: str) -> Column:
    return Column(name, "BOOLEAN", doc)


def _derived(name: str, type: str, doc: str, minimum: float | None = None) -> Column:
    return Column(name, type, doc, minimum, mapped=False)


COMMON = (
    Column("run", "VARCHAR", "The run's name", required=True, mapped=False),
    _text("actor", "Who the row is about"),
    _derived("t", "DOUBLE", "Seconds from the origin; null where the journal has no clock"),
    Column("file", "VARCHAR", "Relative to the run folder", required=True, mapped=False),
    Column("line", "BIGINT", "From 1; in a JSON document, the entry", 1, required=True, mapped=False),
    _derived("session", "BIGINT", "Restarts of this actor so far", 0),
)
PLACE = (
    _number("x", "Position"),
    _number("y", "Position"),
    _number("z", "Position"),
    _text("dimension", "`overworld`, `the_nether` or `the_end`"),
)
HEALTH = _number("health", "From 0 to 20")
INVENTORY = Column("inventory", ITEMS, "Item counts")
STAGE = _text("stage", "The agent's own stage name")
TIER = _count("tier", "Ladder tier, from 1")
OUTCOME = (
    _flag("ok", "Whether the action succeeded; null if unknown"),
    _text("outcome", "What came of it"),
    *PLACE,
    HEALTH,
    INVENTORY,
    Column("gained", ITEMS, "Items gained; logged, or else from the inventory before and after"),
    Column("lost", ITEMS, "Items lost, likewise"),
)

_TABLES = (
    Table("events", "Every distinct record", (
        _derived("wall", "TIMESTAMP", "The time as logged, in UTC where it names a zone"),
        _derived("type", "VARCHAR", "The record's type"),
        _derived("seq", "BIGINT", "The writer's sequence number"),
        _derived("data", "JSON", "The whole record"),
    )),
    Table("steps", "One action each: `t` is when it began; place, health and inventory are after it", (
        _derived("n", "BIGINT", "The actor's steps in order, from 1", 1),
        Column("step", "BIGINT", "The number as logged"),
        _text("action", "The action taken, as a key"),
        _text("family", "The action without its coordinates and ids"),
        _text("arguments", "Its arguments"),
        _text("description", "The action in words"),
        STAGE,
        TIER,
        Column("seen", "JSON", "The observation"),
        Column("offered", OPTIONS, "The options"),
        _text("choice", "The key in `offered` that the controller answered"),
        _text("model", "The model that chose"),
        _number("deciding_s", "Time taken to choose, ending at `t`", 0),
        _number("seconds", "Time taken to act; null if unknown", 0),
        *OUTCOME,
        _derived("result_line", "BIGINT", "The line of the outcome; null if there is none", 1),
    )),
    Table("results", "Outcomes logged apart from their decisions; `steps` has them joined", (
        Column("step", "BIGINT", "The `step` of the decision that it answers"),
        _text("action", "The action's key"),
        _text("description", "The action in words"),
        *OUTCOME,
    )),
    Table("samples", "The actor's state between steps", (
        *PLACE, HEALTH, _number("food", "From 0 to 20"), STAGE, INVENTORY,
    )),
    Table("turns", "Camera movement", (
        _text("source", "`control` as commanded, `display` as shown"),
        _number("degrees", "The size of the turn"),
        _number("dt_ms", "The time it took"),
        _number("yaw", "After the turn, in radians; it grows to the left"),
        _number("pitch", "After the turn, in radians; it grows upwards"),
    )),
    Table("model_calls", "One reply each: `t` is when it came", (
        _text("call", "The call's id"),
        _text("role", "Such as `planner` or `controller`"),
        _text("model", "The model that answered"),
        _text("trigger", "Why it was called, where logged"),
        STAGE,
        Column("step", "BIGINT", "The step, as logged"),
        TIER,
        _count("attempt", "Attempt at one block, from 1"),
        _flag("background", "Whether play went on meanwhile"),
        _number("latency_s", "From request to reply", 0),
        _count("input_tokens", "For this call alone, cached ones included"),
        _count("cached_tokens", "Input tokens read from a cache"),
        _count("output_tokens", "For this call alone"),
        _number("cost_usd", "As logged", 0),
        _flag("ok", "Whether a usable reply came"),
        _text("text", "The reply or the error"),
        _text("running", "If set, the logged figures were running totals under this id"),
    )),
    Table("chat", "Messages, each once however many actors logged it", (
        _text("speaker", "Who said it"),
        _text("channel", "`chat`, `server` or `note`"),
        _text("text", "The message"),
    )),
    Table("deaths", "Deaths, each once however many files logged it", (
        _text("cause", "What killed the actor"),
        _text("message", "The game's death message"),
        *PLACE,
        INVENTORY,
    )),
    Table("milestones", "Milestones and advancements as logged, each once", (
        _text("name", "A split such as `enter_nether`, `kill_dragon` or `credits`, or an advancement"),
        *PLACE,
    )),
    Table("dragon", "Readings of the dragon", (
        _number("health", "From 0 to 200"),
        Column("phase", "BIGINT", "From 0 to 10"),
        *PLACE[:3],
        _text("hit_by", "Who dealt the damage, where logged"),
    )),
    Table("recordings", "The edges of each capture: `t` is the recorder's own stamp", (
        _text("edge", "`started` or `finished`"),
        _text("capture", "The capture's id"),
        _text("path", "The video file as logged"),
        _text("recorder", "What was recorded"),
        _count("frames", "Frames written"),
        _number("fps", "Frames a second", 0),
        Column("exit_code", "BIGINT", "The encoder's"),
    )),
    Table("programs", "Programs that an agent wrote and ran: `t` is the start. Each is also a step", (
        _text("id", "As logged"),
        _text("code", "The source"),
        _number("seconds", "How long it ran", 0),
        _number("timeout_s", "Its limit", 0),
        _flag("timed_out", "Whether it met that limit"),
        _text("output", "What it printed"),
        _text("error", "What it threw"),
        Column("late", "JSON", "What earlier programs did while it ran"),
    )),
    Table("marks", "Every other event that an analysis or a check reads", (
        _text("kind", "One of the kinds below"),
        _text("name", "See the kind"),
        _text("text", "See the kind"),
        _number("value", "See the kind"),
        *PLACE,
        Column("items", ITEMS, "See the kind"),
        Column("data", "JSON", "The whole record", mapped=False),
    )),
    Table("sessions", "An actor's records between two restarts: `t` and `line` are the first one's", (
        _derived("end_t", "DOUBLE", "The last one's time"),
        _derived("last_line", "BIGINT", "The last one's line in `file`", 1),
        _derived("events", "BIGINT", "How many there are", 1),
    )),
    Table("rejected", "Lines that are not records: `t` is that of the last record before", (
        _derived("reason", "VARCHAR", "Why"),
        _derived("text", "VARCHAR", "How the line begins"),
    )),
    Table("duplicates", "Lines that repeat an earlier record, and are in no other table", (
        _derived("type", "VARCHAR", "The record's type"),
        _derived("first_file", "VARCHAR", "Where the record first stands"),
        _derived("first_line", "BIGINT", "Likewise", 1),
    )),
    Table("clock_faults", "Records stamped earlier than one before them in their file", (
        _derived("kind", "VARCHAR", "`late` or `early` (a stray stamp), `step` (set back) or `restart`"),
        _derived("type", "VARCHAR", "The record's type"),
        _derived("seconds", "DOUBLE", "How far back the stamp is", 0),
    )),
)  # fmt: skip

TABLES = {table.name: table for table in _TABLES}

_FEEDS = (
    Table("model_requests", "Requests logged apart: each fills in the next reply of its role", (
        _text("role", "As in `model_calls`"),
        _text("trigger", "Likewise"),
        STAGE,
        Column("step", "BIGINT", "The step, as logged"),
        _flag("background", "Whether play went on meanwhile"),
    )),
    Table("announcements", "Server messages, which are sorted into deaths, milestones and marks", (
        _text("text", "The message, without its prefix"),
    )),
)  # fmt: skip

TARGETS = {table.name: table for table in (*_TABLES, *_FEEDS) if any(column.mapped for column in table.own)}
"""What a dialect's rules may fill."""

MARK_KINDS = {
    "start": "A process began. `value`: steps so far; `items`: inventory; `name`: seed; `text`: difficulty",
    "stop": "A process ended or was disconnected. `text`: why",
    "heartbeat": "The process was alive",
    "spawn": "The actor joined the game",
    "respawn": "The actor came back, after a death or through a portal",
    "error": "`text`: the error; `name`: the record's type",
    "repair": "The harness was changed or restarted while running",
    "torn_line": "The writer found line `value` unfinished",
    "capture_failure": "The recorder failed. `text`: why",
    "screen": "`name`: `craft`, `inventory` or `chest`; `text`: `open` or `close`",
    "game_mode": "`name`: the new mode",
    "command": "A server command. `name`: who ran it; `text`: the command or its feedback",
    "server": "`name`: `started` or `stopped`",
    "model_request": "`name`: role; `text`: stage; `value`: step",
    "plan": "`text`: objective; `name`: stage; `items`: targets",
    "plan_discarded": "`text`: why; `name`: stage",
    "blast": "A hit on the dragon. `value`: damage",
    "crystal": "The actor destroyed an End crystal",
    "eye_throw": "An eye of ender was thrown from here",
    "portal_found": "The End portal is here",
    "tier": "`value`: tier; `name`: its name; `text`: `started` or `completed`",
    "blocked": "`value`: tier; `text`: why",
    "escalation": "`value`: the tier asked about; `text`: outcome",
    "plan_resumed": "`value`: tier",
    "intention": "`name`: target; `text`: state; `value`: distance",
    "recovery": "The watchdog stepped in. `text`: why; `value`: seconds stalled",
    "kept": "`name`: what was stored; `text`: `helper`, `state` or `memory`",
    "container": "`items`: a chest's contents",
    "items_dropped": "`items`",
    "items_picked_up": "`items`",
}

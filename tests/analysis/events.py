"""Events for the `journal` fixture."""


def act(t, seconds, step, action, *, ok=True, actor="agent", after=None, **decision):
    """A decision and its result."""
    own = {"actor": actor, "step": step, "action": action}
    return [
        (t, "decision", own | decision),
        (t + seconds, "result", own | {"ok": ok, "outcome": "done"} | (after or {})),
    ]


def busy(start, steps, first=1, actor="agent"):
    """Mining, a step every five seconds."""
    numbers = range(first, first + steps)
    pairs = (
        act(start + 5 * i, 4, n, "mine", actor=actor, after={"gained": {"coal": 1}})
        for i, n in enumerate(numbers)
    )
    return [event for pair in pairs for event in pair]


def heartbeats(start, end, every=5, actor="agent"):
    return [(t, "heartbeat", {"actor": actor}) for t in range(start, end, every)]


def at(x, z=0, dimension="overworld"):
    return {"position": {"x": x, "y": 64, "z": z}, "dimension": dimension}

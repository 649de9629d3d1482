"""Tells why a stamp is earlier than the one before it, and what to do about it."""

from typing import Any, NamedTuple

STRAY_RUN = 3
"""A clock that is back where it was within this many records never moved: they were written late."""


class Backstep(NamedTuple):
    """Times are microseconds; `place` is a record's position in its lane, one actor's records in one file."""

    place: int
    us: int
    before_place: int
    before: int
    earlier: int | None
    """The stamp before `before`."""
    ahead: list[tuple[int, int]]
    """The place and stamp of this record and some that follow."""
    opens: bool
    """Whether the record says that a process started."""


class Span(NamedTuple):
    first: int
    stop: int
    shift: int
    held: int | None = None


class Fault(NamedTuple):
    place: int
    kind: str
    back_us: int


def catch_up(step: Backstep) -> int | None:
    """Where the clock resumes, if the records up to there were written late.

    A clock that was set back creeps up to its old reading. After late records it leaps there.
    """
    for count, (place, us) in enumerate(step.ahead):
        if us >= step.before:
            leap = us - step.ahead[count - 1][1]
            return place if count <= STRAY_RUN or 2 * leap > step.before - step.us else None
    return None


def mend(steps: list[Backstep], lane: Any, relative: bool) -> tuple[list[Fault], list[Span]]:
    """The faults of one lane, and the spans of records to move so that time never runs backwards."""
    faults: list[Fault] = []
    spans: list[Span] = []
    shift, shifted_from, settled = 0, 0, -1
    for step in steps:
        if step.place < settled:
            continue
        back = step.before - step.us
        from_zero = relative and (step.opens or step.us <= max(lane.first_us, step.before // 10))
        resumes = catch_up(step)
        if resumes is None and step.place == lane.last_place and not from_zero:
            resumes = step.place + 1
        if resumes is not None and not (from_zero and (step.opens or step.us <= lane.first_us)):
            faults.append(Fault(step.place, "late", back))
            spans.append(Span(step.place, resumes, shift, step.before))
            settled = resumes
        elif (
            not from_zero
            and step.earlier is not None
            and step.us >= step.earlier
            and _was_left(step, faults, settled)
        ):
            faults.append(Fault(step.before_place, "early", back))
            spans.append(Span(step.before_place, step.place, shift, step.us))
        else:
            faults.append(Fault(step.place, "restart" if from_zero else "step", back))
            spans.append(Span(shifted_from, step.place, shift))
            # A restarted clock has already counted from zero to its first stamp.
            shift, shifted_from = shift + back + (max(step.us, 0) if from_zero else 0), step.place
    spans.append(Span(shifted_from, lane.last_place + 1, shift))
    return faults, [span for span in spans if span.shift or span.held is not None]


def _was_left(step: Backstep, faults: list[Fault], settled: int) -> bool:
    """Whether the record before stands as logged, so that holding it cannot undo another repair."""
    return step.before_place > settled and (not faults or faults[-1].place < step.before_place)

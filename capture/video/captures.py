"""What the journal says was recorded."""

from dataclasses import dataclass, replace

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run


@dataclass(frozen=True)
class Capture:
    """One start of the recorder, with its finish if the journal has one."""

    id: str | None
    actor: str | None
    path: str | None
    """As logged: untrusted, and often a path on another machine."""
    start: float
    started: Evidence
    fps: float | None
    recorder: str | None = None
    end: float | None = None
    finished: Evidence | None = None
    frames: int | None = None
    exit_code: int | None = None

    @property
    def span(self) -> float | None:
        return None if self.end is None else self.end - self.start

    @property
    def written_s(self) -> float | None:
        """The length of what the recorder says it wrote."""
        return self.frames / self.fps if self.frames is not None and self.fps else None


@cached
def captures(run: Run) -> list[Capture]:
    """The captures in order. A restarted agent logs a running recorder's edges again; they count once."""
    found: list[Capture] = []
    latest: dict[str | None, int] = {}
    for row in run.rows("SELECT * FROM recordings WHERE t IS NOT NULL ORDER BY t, file, line"):
        place = Evidence(row.file, row.line, row.t)
        known = found[latest[row.capture]] if row.capture in latest else None
        if row.edge == "started" and not (known and known.start == row.t):
            latest[row.capture] = len(found)
            found.append(Capture(row.capture, row.actor, row.path, row.t, place, row.fps, row.recorder))
        elif row.edge == "finished" and known and known.end is None:
            found[latest[row.capture]] = replace(
                known,
                path=known.path or row.path,
                fps=row.fps or known.fps,
                end=row.t,
                finished=place,
                frames=row.frames,
                exit_code=row.exit_code,
            )
    return found

"""Where the thrown eyes of ender pointed, against where the portal was."""

import math
import re
from typing import Any, NamedTuple

from enderproof.analysis.forensics.citing import Row, cited
from enderproof.analysis.overview.nesting import decoded
from enderproof.analysis.store.queries import query
from enderproof.analysis.store.run import Run

NARROWEST_DEGREES = 0.5
SHORTEST_BASELINE = 8
_NUMBER = r"(-?\d{1,8}(?:\.\d+)?)"
_POINT = re.compile(rf"{_NUMBER}, *(?:-?\d+(?:\.\d+)?, *)?{_NUMBER} *[)\]]")


class Ray(NamedTuple):
    source: Any
    x: float
    z: float
    dx: float
    dz: float


def search(run: Run) -> Row | None:
    rows = run.rows(query(__file__, "search"))
    logged = [row for row in rows if row.kind == "eye_throw"]
    throws = logged or [row for row in rows if row.kind == "told_throw"]
    if not throws:
        return None
    portal = _portal(rows)
    rays: list[Ray] = []
    listed, estimates = [], []
    for throw in throws:
        ray = _ray(throw)
        # Minecraft's yaw: 0 faces south (+z) and 90 faces west (-x).
        yaw = ray and round(math.degrees(math.atan2(-ray.dx, ray.dz)), 2)
        x, z = (ray.x, ray.z) if ray else (throw.x, throw.z)
        listed.append({"actor": throw.actor, "x": x, "z": z, "yaw": yaw} | cited(throw))
        if ray is None or (portal and throw.t > portal["t"]):
            continue
        # Eyes lead to the nearest stronghold, so throws from far apart can point at different ones.
        rays = [*(one for one in rays[-15:] if crossing([one, ray]) or not _apart(one, ray)), ray]
        if point := crossing(rays):
            error = portal and round(math.dist(point, (portal["x"], portal["z"])), 1)
            estimates.append(
                {"throws": len(rays), "x": round(point[0], 1), "z": round(point[1], 1), "error_m": error}
                | cited(*(one.source for one in reversed(rays)))
            )
    first = estimates[0] if estimates else {}
    return {
        "source": "events" if logged else "text",
        "located_s": first.get("t"),
        "error_m": first.get("error_m"),
        "throws": listed,
        "estimates": estimates,
        "portals": [portal] if portal else [],
    }


def _portal(rows: list[Any]) -> Row | None:
    for kind in ("portal_found", "end_portal", "told_portal"):
        for row in (row for row in rows if row.kind == kind):
            for x, z in _points(row.text) if kind == "told_portal" else [(row.x, row.z)]:
                if x is not None and z is not None:
                    return {"actor": row.actor, "x": x, "z": z, "source": kind} | cited(row)
    return None


def _points(text: str) -> list[tuple[float, float]]:
    return [(float(x), float(z)) for x, z in _POINT.findall(text)]


def _ray(throw: Any) -> Ray | None:
    if throw.kind == "told_throw":
        points = _points(throw.text)
    else:
        points = [(throw.x, throw.z), *_towards(throw.text)]
    if len(points) < 2 or None in points[0] or not 0 < (length := math.dist(*points[:2])) < math.inf:
        return None
    (x, z), (to_x, to_z) = points[:2]
    return Ray(throw, x, z, (to_x - x) / length, (to_z - z) / length)


def _towards(logged: str | None) -> list[tuple[float, float]]:
    value = decoded(logged)
    if not isinstance(value, dict):
        return _points(str(value))
    x, z = value.get("x"), value.get("z")
    return [(x, z)] if isinstance(x, int | float) and isinstance(z, int | float) else []


def _apart(one: Ray, other: Ray) -> bool:
    sine = abs(one.dx * other.dz - one.dz * other.dx)
    wide = sine >= math.sin(math.radians(NARROWEST_DEGREES))
    return wide and math.hypot(one.x - other.x, one.z - other.z) >= SHORTEST_BASELINE


def crossing(rays: list[Ray]) -> tuple[float, float] | None:
    """The point nearest to all the lines, by least squares, if it lies ahead of every throw."""
    if not any(_apart(one, other) for one in rays for other in rays):
        return None
    a = b = c = p = q = 0.0
    for ray in rays:
        offset = ray.dz * ray.x - ray.dx * ray.z
        a, b, c = a + ray.dz**2, b - ray.dx * ray.dz, c + ray.dx**2
        p, q = p + ray.dz * offset, q - ray.dx * offset
    x, z = (c * p - b * q) / (a * c - b * b), (a * q - b * p) / (a * c - b * b)
    return (x, z) if all((x - ray.x) * ray.dx + (z - ray.z) * ray.dz > 0 for ray in rays) else None

"""What the configuration claims is what the policy asks for, and what the journal shows."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from enderproof.analysis.evidence import Evidence
from enderproof.analysis.files import BadFile
from enderproof.analysis.store.claims import CONFIG, Claims
from enderproof.analysis.text import counted, plain
from enderproof.verify.case import Absent, Case, Witness
from enderproof.verify.checks.check import check
from enderproof.verify.journal.damage import damaged_lines
from enderproof.verify.journal.observed import starts
from enderproof.verify.outcome import Outcome, cite, failed, judge, passed, skipped, unproven

_PINNED = ("seed", "version", "difficulty", "game_mode", "strategy", "recorder")
_RELEASE = r"([-@_](\d{4}-?\d{2}-?\d{2}|\d{2}-\d{2}|\d{3,4}))?(:[\w.-]+)?"
NO_MODEL = "local-single-option"


@Witness
def config(case: Case) -> Claims:
    """`run-config.json`, the run's own claims."""
    claims = case.run.claims
    if claims.error:
        raise BadFile(claims.error)
    if not os.path.lexists(case.run.folder / CONFIG):
        raise Absent(f"The run has no {CONFIG}. Restore it from its source.")
    return claims


@check("claims", replaces=["newSeed", "difficultyMatchesDisplay"])
def claims_agree(case: Case) -> Outcome:
    """The policy's pins, the configuration and the journal agree on the seed, difficulty and the rest."""
    run, pins = case.run, case.policy.pins
    if run.claims.error:
        return unproven(run.claims.error, Evidence(CONFIG))
    faults, compared = [], []
    for name in _PINNED:
        what, told = name.replace("_", " "), list(_statements(case, name))
        if name in pins and not told:
            return unproven(f"The policy pins the {what}, and the run does not state it")
        if name in pins:
            told.insert(0, (pins[name], "the policy", Evidence(CONFIG)))
        compared += [what] * (len(told) > 1)
        faults += [
            (
                f"The {what} is {plain(value, 40)} in {source}, but {plain(told[0][0], 40)} in {told[0][1]}",
                place,
            )
            for value, source, place in told[1:]
            if value.lower() != told[0][0].lower()
        ]
    if not compared:
        return skipped("Nothing is claimed twice")
    return judge(faults, len(compared), f"The claims agree on {', '.join(compared)}")


def _statements(case: Case, name: str) -> Iterator[tuple[str, str, Evidence]]:
    if (claimed := getattr(case.run.claims, name)) is not None:
        yield claimed, CONFIG, Evidence(CONFIG)
    for start in starts(case.run):
        if (value := getattr(start, name, None)) is not None:
            yield value, "the journal", cite(start)


@check("claims", replaces=["jevControls", "controllerControls"])
def controller_model(case: Case) -> Outcome:
    """The claimed controller answered every decision that had more than one option.

    A dated or patch release of the claimed model counts as that model, as does any of its family for a
    `-latest` name. A pin may hold `*`. Where the run claims none, one model must have answered throughout.
    """
    rows = case.run.rows(
        """SELECT model, count(*) AS calls, arg_min({file: file, line: line, t: t}, n) AS first FROM steps
           WHERE CASE WHEN model IS NULL OR model = $none
                      THEN len(offered) > 1 OR choice <> action OR model IS NULL AND offered IS NULL
                      ELSE true END
           GROUP BY model ORDER BY calls DESC, model""",
        none=NO_MODEL,
    )
    return _answered_by(case, "controller", "decision", rows)


@check("claims", replaces=["plannerUsed"])
def planner_model(case: Case) -> Outcome:
    """The claimed planner made plans, and no other model did. Names match as for the controller."""
    rows = case.run.rows(
        """SELECT model, count(*) AS calls, arg_min({file: file, line: line, t: t}, line) AS first
           FROM model_calls WHERE role = 'planner' AND ok IS NOT false
           GROUP BY model ORDER BY calls DESC, model"""
    )
    return _answered_by(case, "planner", "plan", rows)


def _answered_by(case: Case, role: str, noun: str, rows: list[Any]) -> Outcome:
    claimed, named = case.claim(role), [row for row in rows if row.model is not None]
    if claimed is None and not named:
        return skipped(f"The run claims no {role}")
    if not rows:
        words = f"The {role} {plain(claimed, 60)} made no {noun}"
        finished = case.first("credits") and not damaged_lines(case.run) and role == "planner"
        return failed(words, Evidence(CONFIG)) if finished else unproven(words)
    expected = claimed or re.sub(f"{_RELEASE}$", "", named[0].model, count=1)
    faults = [
        (
            f"{counted(row.calls, noun)} came from {plain(row.model, 60)}, not {plain(expected, 60)}",
            Evidence(**row.first),
        )
        for row in named
        if not same_model(expected, row.model, wildcards=role in case.policy.pins)
    ]
    if not faults and (silent := [row for row in rows if row.model is None]):
        return unproven(
            f"No model is named for {counted(silent[0].calls, noun)}", Evidence(**silent[0].first)
        )
    calls = sum(row.calls for row in named)
    if faults:
        return judge(faults, calls, "")
    return passed(calls, f"{counted(calls, noun)} by {plain(named[0].model, 60)}", Evidence(**named[0].first))


def same_model(claimed: str, answered: str, wildcards: bool = False) -> bool:
    """Providers answer with a dated name, resolve `-latest`, and add or drop their own prefix."""
    claimed, answered = claimed.lower(), answered.lower()
    if wildcards and "*" in claimed:
        return any(fnmatchcase(form, claimed) for form in (answered, _version_last(answered)))
    *claimed_path, name = _version_last(claimed).removeprefix("~").split("/")
    *answered_path, answer = _version_last(answered).removeprefix("~").split("/")
    if claimed_path and answered_path and claimed_path[-1] != answered_path[-1]:
        return False
    stem = re.sub(r"[-:]latest$|:(free|nitro|floor|online)$", "", name)
    if claimed.startswith("~") and name.endswith("-latest"):
        # OpenRouter's `~author/family-latest` is answered by the family's newest model, however it is named.
        return set(stem.split("-")) <= set(re.split("[-:]", answer))
    version = (
        r"([-:]v?\d[\d.]*|[-:]latest)?"
        if name.endswith("latest")
        else r"(\.\d+)?" * bool(re.search(r"\.\d+$", name))
    )
    return bool(re.fullmatch(re.escape(stem) + version + _RELEASE, answer))


def _version_last(model: str) -> str:
    """OpenRouter answers for `claude-sonnet-4.5` as `claude-4.5-sonnet`."""
    return re.sub(r"\bclaude-(\d[\d.]*)-([a-z]+)", r"claude-\2-\1", model)

"""The report of one run, as a web page or as Markdown."""

from collections import Counter, defaultdict

from markupsafe import Markup

from enderproof.analysis.evidence import cited_place
from enderproof.analysis.overview.display import origin
from enderproof.analysis.reports import headline, tables
from enderproof.analysis.reports.facts import Facts, Row
from enderproof.analysis.reports.losses import losses
from enderproof.analysis.reports.rendering import render
from enderproof.analysis.reports.steps import packed_steps


def html(facts: Facts, campaign: str | None = None) -> str:
    """`campaign` is the URL of the page that lists this run."""
    from enderproof.analysis.reports.pictures import pictures

    drawn, film = pictures(facts), facts.film
    lanes = drawn.get("timeline")
    span = lanes and {"actors": lanes["actors"], **lanes["axis"]._asdict()}
    return render(
        "run.html",
        **_context(facts),
        charts=drawn,
        details=tables.details(facts),
        campaign=campaign,
        # The URLs are percent-encoded or base64, and must not be shortened as text is.
        sources=[Markup(source) for source in film.sources] if film else [],
        payload={"steps": packed_steps(facts), "span": span, "segments": film.segments if film else []},
    )


def markdown(facts: Facts) -> str:
    """Short enough for a comment on a pull request."""
    return render("run.md", **_context(facts))


def _context(facts: Facts) -> Row:
    groups = defaultdict(list)
    for check in facts.verdict["checks"] if facts.verdict else ():
        if check["status"] in ("pass", "skipped"):
            groups[check["group"]].append(check)
    model_table, model_notes = tables.models(facts)
    return {
        "facts": facts,
        "data": facts.data,
        "verdict": facts.verdict,
        "provenance": headline.PROVENANCES[facts.run.claims.provenance],
        "result": headline.result(facts),
        "figures": headline.figures(facts),
        "setting": headline.setting(facts),
        "shares": headline.shares(facts),
        "tally": headline.tally(facts),
        "cautions": headline.cautions(facts),
        "origin": origin(facts.data),
        "losses": losses(facts),
        "groups": groups,
        "kinds": Counter(finding["kind"] for finding in facts.data["findings"]).most_common(),
        "model_table": model_table,
        "model_notes": model_notes,
        "sections": tables.long_run(facts),
        "place": cited_place,
    }

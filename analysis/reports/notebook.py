"""How an open run shows in a notebook."""

from enderproof.analysis.overview.totals import summary
from enderproof.analysis.reports import headline
from enderproof.analysis.reports.facts import Facts
from enderproof.analysis.reports.losses import losses
from enderproof.analysis.reports.rendering import render
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.queries import cached
from enderproof.analysis.store.run import Run


@cached
def run_html(run: Run) -> str:
    """The report's first screen, without the verdict. It has no script and no style sheet."""
    facts = Facts(summary(run), Scrubber(run))
    return render(
        "notebook.html",
        data=facts.data,
        result=headline.result(facts),
        figures=headline.figures(facts),
        setting=headline.setting(facts),
        shares=headline.shares(facts),
        cautions=headline.cautions(facts),
        losses=losses(facts),
    )

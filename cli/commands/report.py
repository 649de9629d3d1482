"""`enderproof report`."""

from pathlib import Path
from typing import Annotated

import typer

from enderproof.cli import options


def command(
    runs: options.Runs,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .html or .md file.")],
    policy: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="As for verify, or none to leave the verdict out.")
    ] = "speedrun",
    world: options.World = None,
    video: options.Video = None,
    logs: options.Logs = None,
    offset: options.Offset = None,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
    prices: options.Prices = None,
    embed_video: Annotated[
        bool, typer.Option("--embed-video", help="Put the video in the page, instead of a link to it.")
    ] = False,
    redact: options.Redact = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
) -> None:
    """Write a run's report, or a campaign page over several runs.

    A report is one offline file, and never holds API keys, home folders or addresses.
    It exits 0 whatever the verdict.

    \b
    Examples:
      enderproof report runs/nether-final-08 -o report.html
      enderproof report runs/team --policy team --redact -o report.md
      enderproof report runs/* -o campaign.html
    """
    from enderproof.analysis.text import plain
    from enderproof.verify.publish.report import report

    written = report(
        runs,
        output,
        policy=policy,
        world=world,
        video=video,
        logs=logs,
        offset=offset,
        dialect=dialect,
        origin=origin,
        prices=prices,
        embed_video=embed_video,
        redact=redact,
        jobs=jobs,
        cluster=cluster,
    )
    print(f"Wrote {plain(written)}")

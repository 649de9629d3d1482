"""`enderproof verify`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from enderproof.cli import options


def command(
    runs: options.Runs,
    policy: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="speedrun, strict, ladder, team or a TOML file.")
    ] = "speedrun",
    world: options.World = None,
    video: options.Video = None,
    logs: options.Logs = None,
    deep: Annotated[bool, typer.Option("--deep", help="Decode every frame of the video.")] = False,
    offset: options.Offset = None,
    dialect: options.Dialect = None,
    origin: options.Origin = None,
    json: options.Json = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show every check and every place.")
    ] = False,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
) -> None:
    """Say whether a run happened as claimed.

    Exits 0 if verified, 1 if failed, 3 if unproven, and 2 if the command could not run.

    \b
    Examples:
      verify runs/nether-final-08
      verify runs/* --policy strict --junit verdicts.xml
    """
    from enderproof.analysis.errors import UserError
    from enderproof.verify.verification import verify

    verdicts = verify(
        runs,
        policy,
        world=world,
        video=video,
        logs=logs,
        deep=deep,
        offset=offset,
        dialect=dialect,
        origin=origin,
        hashes=json,
        jobs=jobs,
        cluster=cluster,
    )
    if len(verdicts) == 1 and verdicts[0].error:
        raise UserError(verdicts[0].error)
    if json:
        from enderproof.cli.views.machine import print_json

        for verdict in verdicts:
            print_json(verdict.to_dict())
    else:
        from enderproof.cli.views.terminal import console
        from enderproof.cli.views.verdict import show

        show(console(), verdicts, verbose)
    if junit:
        from enderproof.verify.junit import write_junit

        write_junit(verdicts, junit)
    if os.environ.get("GITHUB_ACTIONS") == "true" or os.environ.get("GITHUB_STEP_SUMMARY"):
        from enderproof.cli.views.github import tell_github

        tell_github(verdicts, stderr=json)
    if errors := [verdict.error for verdict in verdicts if verdict.error]:
        raise UserError("\n".join(errors))
    raise typer.Exit(min((verdict.exit_code for verdict in verdicts if not verdict), default=0))

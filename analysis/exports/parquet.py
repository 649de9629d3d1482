"""Every table as Parquet, in folders that DuckDB, polars and Spark read as partitions."""

import json
from pathlib import Path
from urllib.parse import quote

from enderproof.analysis.files import replacing
from enderproof.analysis.overview.findings import findings
from enderproof.analysis.sharing.scrubber import Scrubber
from enderproof.analysis.store.queries import literal, query
from enderproof.analysis.store.run import Run
from enderproof.analysis.store.tables import TABLES
from enderproof.analysis.timing.partition import spans


def write_parquet(run: Run, safe: Scrubber, folder: Path) -> list[Path]:
    name = safe.text(run.name)
    told = json.dumps(safe.value([finding.to_dict() for finding in findings(run)]), default=str)
    run.derive("exported_findings", query(__file__, "findings"), run=name, findings=told)
    periods = f"{literal(name)} AS run, {safe.sql('actor')} AS actor, bucket, t, end_t"
    selects = {table: safe.select(table) for table in TABLES} | {
        "spans": f"SELECT {periods} FROM {spans(run)}",
        "findings": "FROM exported_findings",
    }
    written = [folder / table / f"run={quote(name, safe='')}" / "data.parquet" for table in selects]
    for select, target in zip(selects.values(), written, strict=True):
        with replacing(target) as partial:
            run.to_parquet(f"({select})", partial)
    return written

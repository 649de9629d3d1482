"""The agent's own code, as one file to freeze with a run."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from enderproof.capture.journal.config import read_sources
from enderproof.capture.journal.secrets import Secrets

AGENT = Path(__file__).parent.parent


@contextmanager
def snapshot(packages: Iterable[str]) -> Iterator[Path]:
    """The same code gives the same bytes, which a resumed run relies on: names are sorted and undated."""
    files = read_sources({f"agent/{package}": AGENT / package for package in packages}, Secrets())
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "agent.zip")
        with ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
        yield path

import pytest

from enderproof.analysis.store.run import open_run
from tests.overlays.scenes import filmed


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """Twenty seconds with a little of everything, and a video that spells its own time."""
    return open_run(filmed(tmp_path_factory.mktemp("overlays") / "it's a [run] é", sound=True))

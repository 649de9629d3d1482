import pytest

from enderproof.analysis.store.run import open_run
from tests.video.studio import SECONDS, Play, evenly, film, own_run, recording


@pytest.fixture(scope="session")
def play():
    return Play(route=1)


@pytest.fixture(scope="session")
def rendered(play, tmp_path_factory):
    """The open run of `play`, with its own video."""
    folder = own_run(tmp_path_factory.mktemp("runs") / "rendered", play.events() + recording(0, SECONDS))
    film(folder / "full-playthrough.mp4", evenly(play.frame))
    return open_run(folder)

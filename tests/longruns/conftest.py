import pytest

from enderproof.analysis.store.run import as_run
from fixtures.ladder.generate import generate as ladder
from fixtures.team.generate import generate as team
from tests.longruns.handmade import Team


@pytest.fixture(scope="session")
def faulty_ladder(tmp_path_factory):
    return as_run(ladder(tmp_path_factory.mktemp("ladder")))


@pytest.fixture(scope="session")
def short_team(tmp_path_factory):
    return as_run(team(tmp_path_factory.mktemp("team"), hours=4, seed=2))


@pytest.fixture
def pair(tmp_path):
    return Team(tmp_path)

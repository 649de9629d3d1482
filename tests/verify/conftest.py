from dataclasses import replace
from pathlib import Path

import pytest

from enderproof.verify.policies.loading import load_policy
from enderproof.verify.policies.policy import Policy
from fixtures.astra.generate import generate
from fixtures.tampering import Copy

FIXTURE = Path(__file__).parents[2] / "fixtures/runs/nether-final-08"


@pytest.fixture(scope="session")
def honest():
    return FIXTURE


@pytest.fixture
def copy(tmp_path):
    return Copy(FIXTURE, tmp_path)


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A won run with its world and a black video. The legacy variant logs little, so it is read at once."""
    return generate(tmp_path_factory.mktemp("small"), name="r", seed=5, variant="L", video="blank")


@pytest.fixture(scope="session")
def journal_policy():
    """Every check of the default policy that reads the journal alone."""
    groups = ("dragon-health", "victory", "integrity", "continuity", "fair-play", "claims", "route", "camera")
    return Policy(checks=(*groups, "conduct"), skip=frozenset({"fresh-world"}))


@pytest.fixture
def policy(tmp_path):
    def write(text, name="mine.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def no_picture():
    return replace(load_policy("speedrun"), skip=frozenset({"video-content"}))

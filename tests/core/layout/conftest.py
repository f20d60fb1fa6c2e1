import pytest

from likewise.core.layout.planner import Planner
from tools.fixtures.layouts import bedroom, garden


@pytest.fixture(scope="session")
def bedroom_planner():
    return Planner(*bedroom())


@pytest.fixture(scope="session")
def garden_planner():
    return Planner(*garden())

import pytest
from helpers.sidebar import Sidebar


@pytest.fixture
def sidebar(capfd):
    return Sidebar(capfd)

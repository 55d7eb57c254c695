import pytest

from tests.rewriting.desk import Desk


@pytest.fixture
def desk(cast):
    return Desk(cast)

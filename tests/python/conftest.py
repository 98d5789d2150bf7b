import pytest
from machine import make_log


@pytest.fixture
def log():
    return make_log()

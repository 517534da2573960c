"""Options and fixtures for all tests."""

from pathlib import Path

import pytest

from harness import ROOT, Carafe


def pytest_addoption(parser):
    parser.addoption("--build", default=ROOT / "build", type=Path, help="the CMake build folder to test")
    parser.addoption("--thorough", action="store_true", help="run the soak and the failing calls at full length")


@pytest.fixture(scope="session")
def build(pytestconfig):
    return pytestconfig.getoption("build").resolve()


@pytest.fixture
def carafe(build, tmp_path):
    """Carafe with an empty cache."""
    with Carafe(build / "bin", tmp_path / "cache") as instance:
        yield instance


@pytest.fixture(scope="session")
def warm_carafe(build, tmp_path_factory):
    """Carafe with the JDK layer built, shared by the tests that leave the cache and the daemon alone."""
    with Carafe(build / "bin", tmp_path_factory.mktemp("warm") / "cache") as instance:
        instance.warm("-version")
        yield instance

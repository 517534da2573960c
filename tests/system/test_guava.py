"""Guava's test suites for the JDK's collections pass, but for the few tests that the stock JVM fails too."""

import re
from pathlib import Path

import pytest

from harness import javac

JARS = ":".join(f"/usr/share/java/{name}.jar" for name in ["guava-testlib", "guava", "junit4"])
LEAST_TEST_COUNTS = {"Lists": 5_000, "Queues": 2_000, "Sets": 30_000, "Maps": 300_000}

# Where the suites and the class library disagree: Hashtable.merge takes a null value, and the entry set of a
# ConcurrentHashMap can be added to.
FAILING_ON_ANY_JVM = re.compile(
    r"testMergeNullValue\[Hashtable |testAdd(All)?_unsupported\w+\[ConcurrentHashMap .* entrySet ")


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    classes = tmp_path_factory.mktemp("guava")
    javac(classes, "-cp", JARS, Path(__file__).parent / "guava/CollectionSuites.java")
    return classes


@pytest.mark.parametrize("kind", LEAST_TEST_COUNTS)
def test_collections_pass_the_suites(warm_carafe, runner, kind):
    result = warm_carafe.run("-cp", f"{runner}:{JARS}", "CollectionSuites", kind, timeout=600)
    assert result.returncode == 0, result.stderr[-4000:]
    count, *failures = result.stdout.splitlines()
    assert [test for test in failures if not FAILING_ON_ANY_JVM.match(test)] == [], result.stderr[:4000]
    assert int(count) >= LEAST_TEST_COUNTS[kind]

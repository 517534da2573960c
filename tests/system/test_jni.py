"""Native libraries: an application's own, and which of the JDK's a job loads."""

import shutil
from pathlib import Path

import pytest

from harness import javac, stock_java

SOURCES = Path(__file__).parent / "jni"


@pytest.fixture(scope="module")
def folder(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jni")
    javac(folder, *SOURCES.glob("*.java"))
    shutil.copy(build / "tests/libnatives.so", folder)
    return folder


def natives(rounds):
    return ["-Djava.library.path=.", "-cp", ".", "Natives", rounds]


@pytest.mark.parametrize("flag", ["-Xint", "-Xcomp", "-XX:StressGC=50", "-XX:StressGC=50 -XX:+UseG1GC"])
def test_jni_behaves_as_in_java(carafe, folder, flag):
    expected = stock_java(*natives(100), cwd=folder)
    assert expected.returncode == 0, expected.stderr
    result = carafe.run("-Xshare:off", *flag.split(), *natives(100), cwd=folder)
    assert (result.stdout, result.stderr, result.returncode) == (expected.stdout, "", 0)


@pytest.mark.parametrize("collector", ["-XX:+UseSerialGC", "-XX:+UseG1GC"])
def test_collections_wait_for_critical_sections(warm_carafe, folder, collector):
    flags = [collector, "-XX:+VerifyHeap", "-XX:StressGC=500",
             "-Djava.util.concurrent.ForkJoinPool.common.parallelism=3"]
    result = warm_carafe.run(*flags, "-Djava.library.path=.", "-cp", ".", "Critical", cwd=folder)
    total = sum(500 * (seed + turn) + sum(range(500)) for seed in range(4) for turn in range(600))
    assert (result.stdout, result.stderr, result.returncode) == (f"{total}\natexit\n", "", 0)


def test_deleted_local_references_are_used_again(carafe, folder):
    result = carafe.run("-Xshare:off", *natives(20_000_000), cwd=folder)
    assert result.returncode == 0, result.stderr


def test_job_needs_no_hotspot_libjimage_or_generated_accessor(carafe, folder):
    lines = carafe.run("-Xshare:off", "-cp", ".", "Footprint", cwd=folder).stdout.splitlines()
    assert "libjava.so" in lines and "NativeMethodAccessorImpl" in lines
    assert not {"libjvm.so", "libjimage.so"} & set(lines)

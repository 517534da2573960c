"""The Nth write or allocation of the daemon or the builder fails. With --thorough, for every N."""

import itertools
import shutil
import subprocess

import pytest

from harness import ENVIRONMENT, Carafe, eventually


def failures(pytestconfig, kind, power, marker):
    """Yields the settings for failing.c, with N growing by `power`, until it is beyond the calls that there are."""
    for step in itertools.count(1):
        marker.unlink(missing_ok=True)
        number = step if pytestconfig.getoption("thorough") else int(step ** power)
        yield f"{kind} {number} {marker}"
        if not marker.exists():
            assert step > 3, "next to nothing was made to fail"
            print(f"{step - 1} {kind}s failed")
            return


@pytest.mark.parametrize("kind, power", [("write", 1.7), ("allocation", 3)])
def test_cache_heals_after_a_failure_in_the_daemon(pytestconfig, build, mocked, tmp_path, kind, power):
    for failure in failures(pytestconfig, kind, power, tmp_path / "failed"):
        env = ENVIRONMENT | mocked.env | {"LD_PRELOAD": build / "tests/libfailing.so", "FAIL": failure}
        daemon = subprocess.Popen([mocked.programs / "carafed", "--service"], env=env, stderr=subprocess.DEVNULL)
        try:
            eventually(lambda: daemon.poll() is not None or any(mocked.cache.glob("*/catalog.db")), "it starts")
            mocked.job("app=A", "hints=a")
            mocked.tool("wait", timeout=20)
            mocked.do("stop")
            assert daemon.wait(20) in (0, 1, -6), failure  # It may give up, but not by a fault.
        finally:
            daemon.kill()
        for _ in range(3):
            if mocked.settle("app=A", "hints=a") == "USED USED sent":
                break
        else:
            pytest.fail(f"the cache did not heal after {failure}")
        assert mocked.json("verify")["damaged"] == [], failure
        mocked.do("stop")
        assert not any(mocked.cache.glob("*/new.*")), failure
        shutil.rmtree(mocked.cache)


@pytest.mark.parametrize("kind, power", [("write", 1), ("allocation", 5)])
def test_failure_in_the_builder_publishes_nothing_wrong(pytestconfig, build, host_jar, tmp_path, kind, power):
    programs = shutil.copytree(build / "bin", tmp_path / "bin")
    arguments = ["-cp", host_jar, "Shapes"]
    with Carafe(programs, tmp_path / "cache") as carafe:
        expected = carafe.warm(*arguments).stdout
        builder = programs / "carafe-builder"
        builder.rename(programs / "real-builder")
        for failure in failures(pytestconfig, kind, power, tmp_path / "failed"):
            builder.write_text(f"#!/bin/sh\nFAIL='{failure}' LD_PRELOAD='{build}/tests/libfailing.so' "
                               f"exec '{programs}/real-builder'\n")
            builder.chmod(0o755)
            carafe.do("evict", "Shapes")
            carafe.warm(*arguments)
            problems = carafe.json("status")["problems"]
            assert "Segmentation" not in str(problems), failure
            if not problems:
                result = carafe.warm(*arguments)
                assert (result.stdout, result.stderr) == (expected, ""), failure
                assert carafe.json("why")["app_layer"] == "used", failure

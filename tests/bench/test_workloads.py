"""Each workload gives the stock JVM's results: without the cache, on its first run, and warm."""

from pathlib import Path

import pytest

from harness import JDK
from jobs import Job, find_jobs

HERE = Path(__file__).parent
# The others need large packages, or run for seconds.
QUICK = [*(f"workloads/short/{name}" for name in ["hello", "streams", "jar", "javap", "javac"]),
         "programs/jna", "programs/sqlite"]
WORKLOADS = find_jobs([str(HERE / name) for name in QUICK])
PROBES = find_jobs([str(HERE / "probes")])


@pytest.fixture
def check_runs(warm_carafe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # So that it is changed back: a Job moves into its own folder.
    monkeypatch.setenv("CARAFE_DIR", str(warm_carafe.cache))

    def check(folder, *runs):
        job = Job(folder, tmp_path, JDK)
        reference = job.run([str(JDK / "bin/java")])
        assert reference.status == job.spec.get("exit", 0), reference.stderr
        for flags in runs:
            assert job.run([str(warm_carafe.programs / "carafe"), "run", *flags]).differs_from(reference) is None, flags
            warm_carafe.do("wait")
    return check


@pytest.mark.sanitized
@pytest.mark.parametrize("folder", WORKLOADS, ids=lambda folder: folder.name)
def test_workload(folder, check_runs, warm_carafe):
    check_runs(folder, ["-Xshare:off"], [], [], ["-Xshare:on"])
    last_run = warm_carafe.json("why")
    assert last_run["classes_cached"] >= 0.98 * last_run["classes_loaded"] > 0, last_run["misses"]


@pytest.mark.parametrize("folder", PROBES, ids=lambda folder: folder.name)
def test_probe(folder, check_runs):
    check_runs(folder, ["-Xshare:off", "-Xcomp"], [], [])

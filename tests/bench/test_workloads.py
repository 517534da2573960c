"""Each workload gives the stock JVM's results: without the cache, on its first run, and warm."""

from pathlib import Path

import pytest

from harness import JDK
from jobs import Job, find_jobs

WORKLOADS = find_jobs([str(Path(__file__).parent / name) for name in ["workloads", "programs/jna", "programs/sqlite"]])


@pytest.mark.sanitized
@pytest.mark.parametrize("folder", WORKLOADS, ids=lambda folder: folder.name)
def test_workload(folder, warm_carafe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # So that it is changed back: a Job moves into its own folder.
    monkeypatch.setenv("CARAFE_DIR", str(warm_carafe.cache))
    job = Job(folder, tmp_path, JDK)
    reference = job.run([str(JDK / "bin/java")])
    assert reference.status == job.spec.get("exit", 0), reference.stderr

    for flags in [["-Xshare:off"], [], [], ["-Xshare:on"]]:
        assert job.run([str(warm_carafe.programs / "carafe"), "run", *flags]).differs_from(reference) is None
        warm_carafe.do("wait")
    last_run = warm_carafe.json("why")
    assert last_run["classes_cached"] >= 0.98 * last_run["classes_loaded"] > 0, last_run["misses"]

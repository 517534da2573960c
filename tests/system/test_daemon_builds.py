"""When the daemon builds, what it keeps, and how its cache heals."""

import os
import shutil
from pathlib import Path

import pytest

from harness import eventually, processes_in

pytestmark = pytest.mark.sanitized
WARM = "USED USED sent"


def overwrite(path):
    """Keeps the size and the mtime."""
    before = path.stat()
    with open(path, "r+b") as file:
        file.write(b"\xa5" * before.st_size)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGES = {"truncate": lambda path: os.truncate(path, 0), "overwrite": overwrite, "delete": os.unlink}


@pytest.mark.parametrize("padding", [0, 4 << 20])
def test_first_report_builds_both_layers(mocked, padding):
    assert mocked.settle("app=A", "hints=a", f"padding={padding}") == "ABSENT ABSENT sent"
    assert mocked.builds() == ["JDK", "A"]
    assert mocked.job("app=A") == WARM


def test_new_hints_are_merged_with_the_old(warm_mocked):
    warm_mocked.start_hanging_build("app=A", "hints=b")
    for hints in "cdc":
        assert warm_mocked.job("app=A", f"hints={hints}") == WARM
    warm_mocked.resume_builds()
    warm_mocked.do("wait")
    assert warm_mocked.builds() == ["JDK", "A", "A", "A"]
    assert warm_mocked.layer("A").read_bytes().startswith(b"abcd\0")
    assert not list(warm_mocked.folder().glob("*.pending"))


def test_identical_runs_leave_the_cache_and_the_builder_alone(warm_mocked):
    warm_mocked.settle("app=A", "hints=a")
    size = warm_mocked.json("status")["cache_bytes"]
    for _ in range(200):
        warm_mocked.job("app=A", "hints=a")
    warm_mocked.do("wait")
    assert warm_mocked.builds() == ["JDK", "A", "A"]
    assert warm_mocked.json("status")["cache_bytes"] == size
    assert warm_mocked.json("apps")[0]["runs"] == 202


def test_settled_hints_count_again_once_a_jar_changes(mocked, tmp_path):
    jar = tmp_path / "a.jar"
    for content, builds in [("one", 2), ("other", 3)]:
        jar.write_text(content)
        for _ in range(4):
            mocked.settle("app=A", "hints=a", f"class-path={jar}")
        assert mocked.builds().count("A") == builds


def test_builder_is_last_for_cpu_and_memory(mocked):
    mocked.start_hanging_build()
    [builder] = set(processes_in(mocked.cache)) - {mocked.pid()}
    assert os.sched_getscheduler(builder) == os.SCHED_IDLE
    assert Path(f"/proc/{builder}/oom_score_adj").read_text() == "1000\n"


@pytest.mark.parametrize("fault, reason", [("fail", "told to fail"), ("crash", "died"), ("babble", "no result")])
def test_failing_build_is_tried_three_times(warm_mocked, fault, reason):
    (warm_mocked.jdk / fault).touch()
    for number in range(6):
        warm_mocked.settle("app=B", f"hints={number}")
    assert warm_mocked.builds().count("B") == 3
    assert reason in warm_mocked.problems()
    assert warm_mocked.job("app=A") == WARM

    (warm_mocked.jdk / fault).unlink()
    warm_mocked.do("stop")
    warm_mocked.settle("app=B", "hints=b")
    assert warm_mocked.job("app=B") == WARM
    assert not warm_mocked.problems()


def test_missing_builder_is_named_and_holds_up_nothing(mocked):
    (mocked.programs / "carafe-builder").unlink()
    for _ in range(5):
        mocked.settle("app=A", "hints=a")
    assert "carafe-builder: No such file" in mocked.problems()
    assert mocked.json("status")["builds"] == 3


def test_build_has_a_time_limit(mocked):
    mocked.start_hanging_build(env={"CARAFE_BUILD_SECONDS": 1})
    mocked.do("wait")
    assert "ran out of time" in mocked.problems()


def test_layer_that_jobs_keep_rejecting_is_not_rebuilt_for_ever(warm_mocked):
    for _ in range(6):
        warm_mocked.settle("stale=jdk")
    assert warm_mocked.builds().count("JDK") == 3
    assert "rejected" in warm_mocked.problems()


def test_touched_layer_is_stamped_again(warm_mocked):
    warm_mocked.layer("A").touch()
    assert warm_mocked.settle("app=A") == "USED CHANGED sent"
    assert warm_mocked.job("app=A") == WARM
    assert warm_mocked.builds() == ["JDK", "A"]


def test_copied_cache_is_checked_by_content_and_used(warm_mocked):
    warm_mocked.do("stop")
    with warm_mocked.at(warm_mocked.cache.with_name("copy")) as other:
        shutil.copytree(warm_mocked.cache, other.cache, symlinks=True)
        assert other.settle("app=A") == "CHANGED CHANGED sent"
        assert other.job("app=A") == WARM
        assert other.builds() == ["JDK", "A"]


@pytest.mark.parametrize("damage", DAMAGES)
def test_damaged_jdk_layer_is_rebuilt_and_drops_those_on_it(warm_mocked, damage):
    DAMAGES[damage](warm_mocked.jdk_layer())
    assert warm_mocked.settle() in ("CHANGED sent", "ABSENT sent")
    assert warm_mocked.settle("app=A", "hints=b") == "USED ABSENT sent"
    assert warm_mocked.layer("A").read_bytes().startswith(b"ab\0")


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("files", ["catalog.db", "*"])
@pytest.mark.parametrize("daemon", ["running", "stopped"])
def test_damaged_cache_heals(warm_mocked, damage, files, daemon):
    folder = warm_mocked.folder()
    if daemon == "stopped":
        warm_mocked.do("stop")
    for path in folder.glob(files):
        if path.is_file():
            DAMAGES[damage](path)
    warm_mocked.do("status")
    for _ in range(3):
        warm_mocked.settle("app=A", "hints=a")
    assert warm_mocked.job("app=A") == WARM
    assert [entry["name"] for entry in warm_mocked.json("classes")] == ["mock.A", "mock.JDK"]


def test_least_recently_used_is_evicted(mocked):
    for app in "ABAC":
        mocked.settle(f"app={app}", "hints=x", env={"CARAFE_CACHE_MAX": "350k"})
    assert [app["name"] for app in mocked.json("apps")] == ["C", "A"]
    assert mocked.json("status")["cache_bytes"] <= 350 * 1024
    assert mocked.job("app=A") == WARM


def test_tiny_limit_is_kept_and_explained(mocked):
    for _ in range(5):
        assert mocked.settle(env={"CARAFE_CACHE_MAX": "1k"}) == "ABSENT sent"
    assert mocked.json("status")["cache_bytes"] == 0
    assert "CARAFE_CACHE_MAX" in mocked.problems()
    assert len(mocked.builds()) == 3


def test_older_builds_are_evicted_first_and_strangers_never(mocked):
    older, stranger = mocked.cache / ("0" * 16), mocked.cache / ("1" * 16)
    for folder in [older, stranger]:
        folder.mkdir(parents=True)
        (folder / ("a" * 32 + ".layer")).write_bytes(bytes(200 * 1024))
    (older / "starts").touch()
    mocked.settle(env={"CARAFE_CACHE_MAX": "350k"})
    assert older.exists()
    mocked.settle("app=A", "hints=a")
    assert not older.exists() and stranger.exists()
    assert mocked.job("app=A") == WARM


def test_application_evicted_during_its_build_stays_out(warm_mocked):
    warm_mocked.start_hanging_build("app=B", "hints=b")
    warm_mocked.do("evict", "B")
    warm_mocked.resume_builds()
    eventually(lambda: not warm_mocked.json("status")["building"], "the build ends")
    assert warm_mocked.job("app=B") == "USED ABSENT sent"


def test_only_crashes_in_a_row_drop_a_layer(warm_mocked):
    for settings in 2 * [["crashed="], ["crashed="], []]:
        assert warm_mocked.settle("app=A", *settings) == "USED USED sent"
    assert [warm_mocked.settle("app=A", "crashed=") for _ in range(4)][2:] == ["USED USED sent", "USED ABSENT sent"]


def test_program_that_crashes_without_layers_costs_them_once(warm_mocked):
    outputs = [warm_mocked.settle("app=B", "crashed=").split()[0] for _ in range(4)]
    assert outputs == ["USED", "USED", "USED", "ABSENT"]
    warm_mocked.settle("hello=")
    assert {warm_mocked.settle("app=B", "crashed=").split()[0] for _ in range(5)} == {"USED"}

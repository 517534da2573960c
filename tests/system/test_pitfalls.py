"""What has gone wrong in other JVM caches. Each test warms the cache under other conditions than the run it checks."""

import contextlib
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import pytest

from harness import ENVIRONMENT, javac, make_jar, processes_in, stock_java

SOURCES = Path(__file__).parent / "pitfalls"

# Three class path entries, in two versions whose classes have equal sizes. `digit` is there to be inlined.
PARTS = {
    "First": """public class First {
        public static void main(String[] arguments) throws Exception {
            if (arguments.length > 0) { System.out.println(new Last().digit()); System.in.read(); }
            System.out.println("@" + new Middle().digit() + new Middle().own() + LastToo.digit());
        }
    }""",
    "Middle": "public class Middle extends Last { int own() { return @; } }",
    "Last": "public class Last { int digit() { return @; } } class LastToo { static int digit() { return @; } }",
}


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    for version in "12":
        (folder / version).mkdir()
        for name, text in PARTS.items():
            (folder / version / f"{name}.java").write_text(text.replace("@", version))
        javac(folder / version, *(folder / version).glob("*.java"))
    return folder


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    javac(folder / "classes", *SOURCES.glob("*.java"))
    make_jar(folder / "programs.jar", folder / "classes")
    return folder / "programs.jar"


def install(entry, versions, part, version):
    """Writes a part into the archive or folder `entry`, in place, and always with the same size and mtime."""
    classes = sorted((versions / version).glob(f"{part}*.class"))
    if entry.suffix:
        with zipfile.ZipFile(entry, "w") as archive:
            for path in classes:
                archive.writestr(zipfile.ZipInfo(path.name), path.read_bytes())
    else:
        entry.mkdir(exist_ok=True)
        for path in classes:
            os.utime(shutil.copyfile(path, entry / path.name), (1e9, 1e9))
    os.utime(entry, (1e9, 1e9))


def warm_parts(carafe, versions, folder, suffix=".jar", ahead=""):
    """Installs version 1 of all parts and warms the cache with it. Returns the arguments that run it."""
    for part in PARTS:
        install(folder / (part + suffix), versions, part, "1")
    arguments = ["-cp", ahead + ":".join(str(folder / (part + suffix)) for part in PARTS), "First"]
    for _ in range(2):
        assert carafe.warm(*arguments).stdout == "1111\n"
    assert carafe.json("why")["app_layer"] == "used"
    return arguments


def start(carafe, *arguments):
    return subprocess.Popen([carafe.programs / "carafe", "run", *arguments], env=ENVIRONMENT | carafe.env,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("suffix", [".jar", ".war", ""])
@pytest.mark.parametrize("part, output", [("First", "2111\n"), ("Middle", "1121\n"), ("Last", "1212\n")])
def test_rebuilt_entry_takes_effect_at_once(warm_carafe, versions, tmp_path, suffix, part, output):
    arguments = warm_parts(warm_carafe, versions, tmp_path, suffix)
    install(tmp_path / (part + suffix), versions, part, "2")
    for _ in range(2):
        assert warm_carafe.warm(*arguments).stdout == output


@pytest.mark.parametrize("name", ["new.jar", "new"])
def test_entry_that_newly_shadows_another_wins(warm_carafe, versions, tmp_path, name):
    arguments = warm_parts(warm_carafe, versions, tmp_path, ahead=f"{tmp_path / name}:")
    install(tmp_path / name, versions, "Last", "2")
    for _ in range(2):
        assert warm_carafe.warm(*arguments).stdout == "1212\n"


def test_jar_replaced_during_a_job_is_seen_by_the_next_only(warm_carafe, versions, tmp_path):
    arguments = warm_parts(warm_carafe, versions, tmp_path)
    with start(warm_carafe, *arguments, "pause") as job:
        assert job.stdout.readline() == "1\n"
        install(tmp_path / "new.jar", versions, "Last", "2")
        (tmp_path / "new.jar").rename(tmp_path / "Last.jar")
        assert job.communicate()[0] == "1111\n"
    assert warm_carafe.warm(*arguments).stdout == "1212\n"


def test_touched_or_copied_jar_is_still_served(warm_carafe, versions, tmp_path):
    arguments = warm_parts(warm_carafe, versions, tmp_path)
    cached = warm_carafe.json("why")["classes_cached"]
    (tmp_path / "First.jar").touch()
    Path(shutil.copy(tmp_path / "Last.jar", tmp_path / "copy")).rename(tmp_path / "Last.jar")
    result = warm_carafe.warm(*arguments)
    assert (result.stdout, result.stderr) == ("1111\n", "")
    assert warm_carafe.json("why")["classes_cached"] >= cached


def test_identical_runs_leave_the_cache_and_the_builder_alone(warm_carafe, versions, tmp_path):
    arguments = warm_parts(warm_carafe, versions, tmp_path)
    warm_carafe.warm(*arguments)
    before = warm_carafe.json("status")
    for _ in range(200):
        warm_carafe.run(*arguments)
    warm_carafe.do("wait")
    after = warm_carafe.json("status")
    assert (after["builds"], after["cache_bytes"]) == (before["builds"], before["cache_bytes"])


@pytest.mark.parametrize("flags, options", [
    ([], {"umask": 0o077, "env": {"GIVEN": "yes", "TZ": "Asia/Tokyo"}}),
    ([], {"env": {"LC_ALL": "C"}}),
    ([], {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}),
    ([], {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30))}),
    ([], {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20))}),
    (["-Dgiven=yes", "-ea", "-Xmx64m"], {}),
    (["-Duser.language=de", "-Duser.country=DE", "-Duser.timezone=Europe/Lisbon"], {}),
    (["-Dfile.encoding=ISO-8859-1"], {}),
    (["-Djava.lang.Integer.IntegerCache.high=1000"], {}),
    (["--add-opens", "java.base/java.lang=ALL-UNNAMED"], {}),
], ids=["environment", "locale", "cpus", "address space", "descriptors", "flags", "language", "encoding", "boxes",
        "opens"])
def test_surroundings_belong_to_one_run(warm_carafe, programs, tmp_path, flags, options):
    plain = ["-cp", programs, "Surroundings", "é", "ü"]
    first = warm_carafe.warm(*plain, cwd=programs.parent)
    expected = stock_java(*flags, *plain, cwd=tmp_path, **options)
    assert expected.returncode == 0, expected.stderr
    for _ in range(2):
        result = warm_carafe.warm(*flags, *plain, cwd=tmp_path, **options)
        assert (result.stdout, result.stderr) == (expected.stdout, "")
    assert warm_carafe.run(*plain, cwd=programs.parent).stdout == first.stdout


def test_seeds_differ_in_every_run(warm_carafe, programs, tmp_path):
    arguments = ["-cp", programs, "Surroundings", "seeds"]
    warm_carafe.warm(*arguments, cwd=tmp_path)
    runs = [warm_carafe.run("-Xshare:on", *arguments, cwd=tmp_path).stdout.splitlines() for _ in range(20)]
    assert [len(set(values)) for values in zip(*runs)] == [20] * 8


def shared_code_kibibytes(pid):
    """How much of the layers' machine code the process has in memory that another process has too."""
    mappings = re.findall(r"^\S+ r-x. [^\n]*\.layer\n(?:[A-Z].*\n)+", Path(f"/proc/{pid}/smaps").read_text(), re.M)
    return sum(int(size) for text in mappings for size in re.findall(r"^Shared_\w+: +(\d+)", text, re.M))


@pytest.mark.sanitized
def test_two_jobs_share_code_and_nothing_else(warm_carafe, programs):
    arguments = ["-cp", programs, "Neighbour"]
    warm_carafe.warm(*arguments, "zero")
    with start(warm_carafe, *arguments, "one") as one:
        assert one.stdout.readline() == "nobody null\n"
        with start(warm_carafe, *arguments, "two") as two:
            assert two.stdout.readline() == "nobody null\n"
            assert min(shared_code_kibibytes(one.pid), shared_code_kibibytes(two.pid)) >= 100
            assert two.communicate()[0] == "two two\n"
        assert one.communicate()[0] == "one one\n"


def test_a_small_job_has_under_a_mebibyte_of_its_own(warm_carafe, programs):
    arguments = ["-cp", programs, "Neighbour", "x"]
    for _ in range(2):
        warm_carafe.warm(*arguments)
    with start(warm_carafe, *arguments) as job:
        job.stdout.readline()
        memory = Path(f"/proc/{job.pid}/smaps_rollup").read_text()
        job.communicate()
    assert int(re.search(r"^Anonymous: +(\d+)", memory, re.M)[1]) < 1024


def test_cold_stampede_leaves_one_daemon_and_holds_no_pipe(carafe, programs):
    jobs = [start(carafe, "-cp", programs, "Neighbour", "x") for _ in range(50)]
    assert [job.communicate(timeout=100)[0] for job in jobs] == ["nobody null\nx x\n"] * 50
    carafe.do("wait")
    assert processes_in(carafe.cache) == [carafe.json("status")["pid"]]


def test_damaged_cache_gives_right_results_and_heals(carafe, versions, tmp_path):
    arguments = warm_parts(carafe, versions, tmp_path)
    for pattern in ["*.layer", "*"]:
        for path in carafe.cache.glob(f"*/{pattern}"):
            if path.is_file():
                path.write_bytes(b"\xa5" * path.stat().st_size)
        for _ in range(4):
            result = carafe.warm(*arguments)
            assert (result.stdout, result.stderr) == ("1111\n", "")
        assert carafe.json("why")["app_layer"] == "used"


def test_job_runs_without_a_cache_unless_told_to_insist(carafe, programs):
    arguments, env = ["-cp", programs, "Neighbour", "x"], {"CARAFE_DIR": "/dev/null/cache"}
    result = carafe.run(*arguments, env=env)
    assert (result.stdout, result.stderr, result.returncode) == ("nobody null\nx x\n", "", 0)
    assert carafe.run("-Xshare:on", *arguments, env=env).returncode == 1
    assert carafe.run("-Xshare:off", *arguments).returncode == 0
    assert not carafe.cache.exists()


def test_jobs_stay_right_while_the_daemon_and_builder_are_killed(carafe, versions, tmp_path):
    arguments = warm_parts(carafe, versions, tmp_path)
    chance = random.Random(1)
    for _ in range(30):
        version = chance.choice("12")
        install(tmp_path / "Middle.jar", versions, "Middle", version)
        jobs = [start(carafe, *arguments) for _ in range(4)]
        assert [job.communicate(timeout=100)[0] for job in jobs] == [f"11{version}1\n"] * 4
        time.sleep(chance.random() / 20)
        for pid in processes_in(carafe.cache):
            if chance.random() < 0.3:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        carafe.do("status")
    carafe.do("stop")
    for _ in range(3):
        carafe.warm(*arguments)
    last_run = carafe.json("why")
    assert last_run["classes_cached"] == last_run["classes_loaded"]

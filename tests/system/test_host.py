"""Real jobs on a host that crashes, fills up, upgrades, moves, and has other users and limits."""

import os
import pty
import random
import re
import shutil
import socket
import sqlite3
import subprocess
import time
import zipfile
from pathlib import Path

import pytest

from harness import ENVIRONMENT, JDK, Carafe, run, stock_java, succeed
from protocol import decode, encode, varint
from users import NOBODY, needs_root


def in_own_mounts(script, *arguments, **options):
    """The output of a shell script that has a mount table of its own."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if run([*unshare, "true"]).returncode != 0:
        pytest.skip("needs user and mount namespaces")
    return succeed([*unshare, "sh", "-ec", script, "sh", *arguments], **options)


def last_run(carafe):
    why = carafe.json("why")
    return why["jdk_layer"], why["app_layer"]


@pytest.mark.parametrize("flag", ["-Xint", "-Xcomp"])
def test_crash_prints_frames_and_leaves_a_report(warm_carafe, host_jar, tmp_path, flag):
    result = warm_carafe.run("-Xshare:off", flag, "-cp", host_jar, "Crash", "a-secret", cwd=tmp_path)
    (report,) = tmp_path.glob("carafe_crash_*.log")
    assert (result.returncode, result.stderr) == (-6, f"{report.read_text()}\nThis report is in {report}\n")
    native, java = result.stderr.split("Java frames:")
    assert "SIGSEGV" in native and re.search(r"\tcarafe\+0x\w+ launch_run\n", native)
    assert "\tat Crash.scribble, line 14\n\tat Crash.main, line 10\n" in java
    assert "a-secret" not in result.stderr and report.stat().st_mode & 0o777 == 0o600


def test_layer_under_which_jobs_keep_crashing_is_dropped(warm_carafe, host_jar, tmp_path):
    arguments = ["-cp", host_jar, "Crash"]
    warm_carafe.warm(*arguments)
    for _ in range(3):
        assert "crashing" not in warm_carafe.do("status")
        assert warm_carafe.run(*arguments, "now", cwd=tmp_path).returncode == -6
    assert "Crash: a job rejected the layer: jobs keep crashing" in warm_carafe.do("status")
    for _ in range(2):
        warm_carafe.warm(*arguments)
    assert last_run(warm_carafe) == ("used", "used")
    warm_carafe.do("evict", "Crash")


@pytest.mark.parametrize("mount, problem", [("size=1m", "nearly full"), ("noexec", "noexec"), ("ro", "be created")])
def test_jobs_run_on_an_unfit_file_system_and_status_says_why(carafe, host_jar, mount, problem):
    carafe.cache.mkdir()
    script = """mount -t tmpfs -o "$2" tmpfs "$CARAFE_DIR"
        trap '"$1" stop' EXIT
        for _ in 1 2; do "$1" run -cp "$3" Machine library 2>&1; "$1" wait >/dev/null 2>&1 || true; done
        "$1" status"""
    output = in_own_mounts(script, carafe.programs / "carafe", mount, host_jar, env=carafe.env)
    assert output.startswith("No value present\n" * 2 + "Daemon") and problem in output


def test_defaults_follow_the_files_of_a_control_group(warm_carafe, host_jar):
    script = """mount -t tmpfs tmpfs /sys/fs/cgroup; cd /sys/fs/cgroup; mkdir cpu memory
        echo 1073741824 | tee memory.max > memory/memory.limit_in_bytes
        echo 50000 100000 > cpu.max; echo 50000 > cpu/cpu.cfs_quota_us; echo 100000 > cpu/cpu.cfs_period_us
        for fact in processors heap; do "$1" run -Xshare:on -cp "$2" Machine $fact; done"""
    warm_carafe.warm("-cp", host_jar, "Machine", "heap")
    processors, heap = in_own_mounts(script, warm_carafe.programs / "carafe", host_jar, env=warm_carafe.env).split()
    assert processors == "1" and 230 <= int(heap) <= 256


def test_nothing_is_built_under_a_tight_memory_limit(carafe, host_jar):
    script = """mount -t tmpfs tmpfs /sys/fs/cgroup; cd /sys/fs/cgroup; mkdir memory
        echo 134217728 | tee memory.max > memory/memory.limit_in_bytes
        "$1" run -cp "$2" Machine library; "$1" wait >/dev/null 2>&1 || true; "$1" status"""
    output = in_own_mounts(script, carafe.programs / "carafe", host_jar, env=carafe.env)
    assert output.startswith("No value present\n") and "limited to 128 MiB of memory" in output


@needs_root
def test_processors_follow_a_real_quota(warm_carafe, host_jar):
    if not re.search(r"[:,]cpu(,.*)?:/$", Path("/proc/self/cgroup").read_text(), re.M):
        pytest.skip("needs to be in the root of a version 1 CPU controller, so that a new group lifts no limit")
    group = Path(f"/sys/fs/cgroup/cpu/carafe-test-{os.getpid()}")
    if not os.access(group.parent, os.W_OK):
        pytest.skip("control groups are read-only")
    arguments = ["-cp", host_jar, "Machine", "processors"]
    warm_carafe.warm(*arguments)
    group.mkdir()
    try:
        (group / "cpu.cfs_quota_us").write_text((group / "cpu.cfs_period_us").read_text())
        for java in [warm_carafe.run, stock_java]:
            assert java(*arguments, preexec_fn=lambda: (group / "cgroup.procs").write_text("0")).stdout == "1\n"
    finally:
        group.rmdir()


def test_start_time_and_console_belong_to_the_job(warm_carafe, host_jar):
    arguments = ["-cp", host_jar, "Machine"]
    warm_carafe.warm(*arguments, "started")
    assert warm_carafe.warm(*arguments, "console").returncode == 3
    assert time.time() * 1000 - 5 <= int(warm_carafe.run(*arguments, "started").stdout) <= time.time() * 1000
    controller, terminal = pty.openpty()
    with open(controller), open(terminal):
        assert subprocess.call([warm_carafe.programs / "carafe", "run", *arguments, "console"], stdin=terminal,
                               stdout=terminal, env=ENVIRONMENT | warm_carafe.env) == 4


def test_nothing_that_a_job_is_given_reaches_the_disk(build, host_jar, tmp_path):
    with zipfile.ZipFile(tmp_path / "fat.jar", "w") as fat:
        fat.write(host_jar, "stored.jar")
        fat.write(host_jar, "deflated.jar", zipfile.ZIP_DEFLATED)
    urls = [f"file:{tmp_path}/", *(f"jar:file:{fat.filename}!/{name}!/" for name in fat.namelist())]
    programs = shutil.copytree(build / "bin", tmp_path / "bin")
    builder = programs / "carafe-builder"
    builder.rename(programs / "real-builder")
    # The hints that jobs send are removed after the build.
    builder.write_text(f"#!/bin/sh\ncat *.pending >>{tmp_path}/sent\nexec {programs}/real-builder")
    builder.chmod(0o755)
    with Carafe(programs, tmp_path / "cache") as carafe:
        for _ in range(3):
            result = carafe.warm("-Dgiven=s3cret-prop", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", host_jar,
                                 "Secrets", "s3cret_code", *urls, env={"GIVEN": "s3cret-env"})
            assert (result.stdout, result.stderr) == ("s3cret-env s3cret-prop\n" + 25 * "s3cret_code\n", "")
        assert "(a subtype of java.lang.Runnable)" in carafe.do("why", "--all")
    assert b"Secrets$Template" in (tmp_path / "sent").read_bytes()
    for path in [tmp_path / "sent", *carafe.cache.glob("*/*")]:
        assert not path.is_file() or not re.search(b"s\0?3\0?c\0?r\0?e\0?t", path.read_bytes()), path


@needs_root
def test_daemon_refuses_another_user(warm_mocked):
    path = warm_mocked.folder() / "socket"
    path.chmod(0o666)
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
        handle = os.open(path, os.O_PATH)  # The folders above it would keep that user out already.
        os.seteuid(NOBODY)
        try:
            connection.connect(f"/proc/self/fd/{handle}")
        finally:
            os.seteuid(0)
            os.close(handle)
        connection.settimeout(10)
        assert connection.recv(100) == b""
    assert "refused a connection" in (warm_mocked.folder() / "daemon.log").read_text()


def test_copied_cache_is_used_but_not_on_another_cpu(warm_carafe, host_jar, tmp_path):
    arguments = ["-cp", host_jar, "Machine", "library"]
    with warm_carafe.at(tmp_path / "first") as first:
        first.warm(*arguments)
    shutil.copytree(first.cache, tmp_path / "copy", symlinks=True)
    with warm_carafe.at(tmp_path / "copy") as copy:
        copy.do("verify")
        assert copy.run("-Xshare:on", *arguments).stdout == "No value present\n"
        assert last_run(copy) == ("used", "used")
        if "bmi2" in Path("/proc/cpuinfo").read_text():
            assert copy.run(*arguments, env={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-BMI2"}).stdout == "No value present\n"
            assert last_run(copy)[0] == "not built yet"


def test_jdk_counts_by_its_content(carafe, host_jar, tmp_path):
    jdk = tmp_path / "jdk"
    (jdk / "lib").mkdir(parents=True)
    for entry in [*JDK.iterdir(), *(JDK / "lib").iterdir()]:
        if entry.name != "lib":
            (jdk / entry.relative_to(JDK)).symlink_to(entry)
    image = jdk / "lib/modules"

    def message():
        return carafe.warm("-cp", host_jar, "Machine", "library", env={"CARAFE_JDK": jdk}).stdout

    assert message() == "No value present\n"
    content = image.read_bytes()
    image.unlink()
    image.write_bytes(content)
    carafe.do("verify")
    assert message() == "No value present\n" and last_run(carafe) == ("used", "used")

    before = image.stat()
    with image.open("r+b") as file:
        for match in re.finditer(b"No value present", content):
            os.pwrite(file.fileno(), b"A", match.start())
    os.utime(image, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [message(), message()] == ["Ao value present\n"] * 2 and last_run(carafe) == ("used", "used")
    image.unlink()


def test_new_build_takes_over_and_running_jobs_finish(build, tmp_path):
    programs = shutil.copytree(build / "bin", tmp_path / "bin")
    (tmp_path / "Echo.java").write_text("""class Echo { public static void main(String[] a) throws Exception {
        System.out.println("ready"); System.in.transferTo(System.out); } }""")
    succeed([JDK / "bin/javac", tmp_path / "Echo.java"])
    with Carafe(build / "bin", tmp_path / "cache") as old, Carafe(programs, old.cache) as new:
        old_id = new.json("status")["build"]
        new.warm("-version")
        with subprocess.Popen([programs / "carafe", "run", "-Xshare:on", "-cp", tmp_path, "Echo"], text=True,
                              env=ENVIRONMENT | new.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as job:
            assert job.stdout.readline() == "ready\n"
            old.do("stop")
            for program in programs.iterdir():
                content = program.read_bytes().replace(old_id.encode(), 16 * b"0")
                program.unlink()
                program.write_bytes(content)
                program.chmod(0o755)
            assert new.run("-cp", tmp_path, "Echo").stdout == "ready\n"
            assert new.json("status")["build"] == 16 * "0" and last_run(new)[0] == "not built yet"
            assert job.communicate("late")[0] == "late" and job.returncode == 0


@pytest.mark.parametrize("count, size, problem", [(1, 17 << 20, ""), (70, 16 << 20, "expand to over 1024 MiB")])
def test_builder_refuses_entries_that_are_too_large(warm_carafe, host_jar, tmp_path, count, size, problem):
    jar = shutil.copy(host_jar, tmp_path / "large.jar")
    with zipfile.ZipFile(jar, "a", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"Huge{number}.class", b"")
            archive.filelist[-1].file_size = size
    run([warm_carafe.programs / "carafe", "warm", jar], env=warm_carafe.env)
    problems = [entry["problem"] for entry in warm_carafe.json("status")["problems"] if "large.jar" in entry["problem"]]
    assert [problem in text for text in problems] == ([True] if problem else [])
    warm_carafe.do("evict", "warmed large.jar")
    assert warm_carafe.warm("-cp", jar, "Machine", "library").stdout == "No value present\n"


def falsified(hints, chance):
    """Hints for the same methods, with profiles that no run could give."""
    fields = decode(hints)
    numbers = [0, 1 << 31, (1 << 32) - 1, *range(len(fields[1]) + 2)]
    methods = [decode(method) for method in fields[2]]
    for method in methods:
        if 3 in method:
            method[3] = b"".join(varint(chance.choice(numbers)) for byte in method[3][0] if byte < 128)
    return encode(fields | {2: methods})


def test_false_hints_put_no_wrong_code_into_a_layer(warm_carafe, host_jar):
    arguments = ["-cp", host_jar, "Shapes"]
    expected = warm_carafe.warm(*arguments).stdout
    folder = Path(warm_carafe.json("status")["folder"])
    key = next(app["key"] for app in warm_carafe.json("apps") if app["name"] == "Shapes")
    with sqlite3.connect(folder / "catalog.db") as catalog:
        subject = decode(catalog.execute("SELECT request FROM subjects WHERE key = ?", [key]).fetchone()[0])
    true_hints, chance = (folder / f"{key}.hints").read_bytes(), random.Random(1)
    for hints in [chance.randbytes(1000), *(falsified(true_hints, chance) for _ in range(4))]:
        warm_carafe.do("evict", "Shapes")
        file = os.memfd_create("report")
        os.write(file, encode({2: {1: subject[2], 2: subject[3], 12: hints}}))
        handle = os.open(folder / "socket", os.O_PATH)
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection, open(file):
            connection.connect(f"/proc/self/fd/{handle}")
            socket.send_fds(connection, [b"\0"], [file])
        os.close(handle)
        warm_carafe.do("wait")
        assert warm_carafe.warm(*arguments).stdout == expected
        assert last_run(warm_carafe) == ("used", "used")

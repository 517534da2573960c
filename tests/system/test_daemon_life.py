"""How the daemon starts and ends, and that a job never depends on it."""

import os
import random
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from harness import ENVIRONMENT, eventually, processes_in
from users import NOBODY, needs_root

pytestmark = pytest.mark.sanitized


def kill(mocked, pid):
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not processes_in(mocked.cache), "the daemon and its builder end")


@pytest.mark.parametrize("command", ["status", "stop", "wait", "apps", "classes"])
def test_asking_starts_no_daemon(mocked, command):
    mocked.do(command)
    assert mocked.pid() is None
    assert not processes_in(mocked.cache)


def test_hello_gets_the_jdk_layer_built(mocked):
    assert mocked.settle("hello=") == "ABSENT sent"
    assert mocked.job() == "USED sent"


def test_fifty_cold_starts_leave_one_daemon(mocked):
    command = mocked.job_command("app=A", "hints=a")
    jobs = [subprocess.Popen(command, env=ENVIRONMENT | mocked.env, stdout=subprocess.DEVNULL) for _ in range(50)]
    assert [job.wait() for job in jobs] == [0] * 50
    mocked.do("wait")
    assert processes_in(mocked.cache) == [mocked.pid()]
    assert (mocked.folder() / "daemon.log").read_text().count("started as") == 1
    assert mocked.builds() in (["JDK", "A"], ["JDK", "A", "A"])


def test_daemon_keeps_nothing_of_the_job(mocked, tmp_path):
    def set_up_job():
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])

    reader, writer = os.pipe()
    mocked.job(env={"SECRET": "hunter2"}, cwd=tmp_path, pass_fds=[writer], preexec_fn=set_up_job)
    os.close(writer)
    pid = mocked.pid()
    os.set_blocking(reader, False)
    assert os.read(reader, 1) == b""
    os.close(reader)
    assert b"hunter2" not in Path(f"/proc/{pid}/environ").read_bytes()
    assert not processes_in(tmp_path)
    assert os.getsid(pid) == pid
    status = dict(line.split(":\t", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    assert not int(status["SigIgn"], 16) & 1 << signal.SIGUSR1 - 1
    os.kill(pid, signal.SIGTERM)
    eventually(lambda: not processes_in(mocked.cache), "the daemon ends on SIGTERM")


@pytest.mark.parametrize("umask", [0o000, 0o177])
def test_everything_is_private(mocked, umask):
    mocked.settle("app=A", "hints=a", umask=umask)
    modes = {path.stat().st_mode & 0o777 for path in [mocked.cache, *mocked.cache.rglob("*")] if not path.is_symlink()}
    assert modes == {0o700, 0o600}


def test_long_paths_work_and_stay_apart(mocked):
    pids = set()
    for ending in "ab":
        with mocked.at(mocked.cache / ("x" * 200 + ending)) as other:
            assert other.settle() == "ABSENT sent"
            assert other.job() == "USED sent"
            pids.add(other.pid())
    assert len(pids) == 2


def test_relative_and_default_folders(mocked):
    scratch = mocked.cache.parent
    mocked.settle(env={"CARAFE_DIR": "cache"}, cwd=scratch)
    assert mocked.job() == "USED sent"
    for variable, below in [("XDG_CACHE_HOME", "carafe"), ("HOME", ".cache/carafe")]:
        with mocked.at(scratch / below) as other:
            other.settle(env={"CARAFE_DIR": None, "XDG_CACHE_HOME": None} | {variable: scratch})
            assert other.job() == "USED sent"


@pytest.mark.parametrize("folder, reason", [(None, "HOME is set"), ("/dev/null/cache", "cannot be")])
def test_without_a_folder_jobs_run_and_status_says_why(mocked, folder, reason):
    env = {"CARAFE_DIR": folder, "XDG_CACHE_HOME": None, "HOME": None}
    assert mocked.job(env=env) == "UNUSABLE lost"
    status = mocked.tool("status", env=env)
    assert status.returncode == 0 and reason in status.stdout


def test_folder_that_others_may_write_is_not_trusted(warm_mocked):
    folder = warm_mocked.folder()
    folder.chmod(0o777)
    try:
        assert warm_mocked.job() == "UNUSABLE lost"
        assert "other users may write" in warm_mocked.problems()
    finally:
        folder.chmod(0o700)


@needs_root
def test_folder_of_another_user_is_not_trusted(warm_mocked):
    for folder in [warm_mocked.cache, warm_mocked.folder()]:
        os.chown(folder, NOBODY, NOBODY)
        try:
            assert warm_mocked.job() == "UNUSABLE lost"
            assert "another user owns" in warm_mocked.problems()
        finally:
            os.chown(folder, 0, 0)


@needs_root
def test_socket_of_another_user_is_told_nothing(warm_mocked):
    path = warm_mocked.folder() / "socket"
    warm_mocked.do("stop")
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as foreign:
        foreign.bind(str(path))
        os.seteuid(NOBODY)
        try:
            foreign.listen()
        finally:
            os.seteuid(0)
        assert warm_mocked.job("app=A") == "USED USED lost"
        with foreign.accept()[0] as connection:
            assert connection.recv(100) == b""
        assert "another user" in warm_mocked.problems()


def test_hung_daemon_delays_no_job_and_can_be_stopped(warm_mocked):
    os.kill(warm_mocked.pid(), signal.SIGSTOP)
    for padding in [0, 1 << 20]:
        assert warm_mocked.job("app=A", f"padding={padding}", timeout=5) == "USED USED sent"
    warm_mocked.do("stop")
    assert not processes_in(warm_mocked.cache)


def test_killed_daemon_takes_its_builder_and_is_replaced(mocked):
    mocked.start_hanging_build("app=A", "hints=a")
    kill(mocked, mocked.pid())
    mocked.resume_builds()
    assert mocked.pid() is None
    mocked.settle()
    assert mocked.job("app=A") == "USED USED sent"
    assert not list(mocked.folder().glob("new.*"))


def test_stop_ends_the_builder_and_the_next_daemon_takes_up_its_work(warm_mocked):
    warm_mocked.start_hanging_build("app=B", "hints=b")
    assert warm_mocked.json("status")["building"] == "B"
    warm_mocked.do("stop")
    assert not processes_in(warm_mocked.cache)
    warm_mocked.resume_builds()
    warm_mocked.settle()
    assert warm_mocked.job("app=B") == "USED USED sent"


def test_failing_daemon_is_started_five_times(mocked):
    daemon, starts = mocked.programs / "carafed", mocked.jdk / "starts"
    daemon.write_text(f"#!/bin/sh\necho >> {starts}\nexit 1\n")
    for _ in range(12):
        mocked.job()
        eventually(lambda: not processes_in(mocked.cache), "the daemon fails")
    assert starts.read_text() == "\n" * 5
    assert "keeps failing" in mocked.problems()


def test_idle_daemon_leaves(mocked):
    mocked.settle(env={"CARAFE_IDLE_SECONDS": 1})
    eventually(lambda: not processes_in(mocked.cache), "the daemon leaves")
    assert mocked.job() == "USED sent"


def test_daemon_leaves_with_its_folder(warm_mocked):
    pid = warm_mocked.pid()
    shutil.rmtree(warm_mocked.cache.rename(warm_mocked.cache.with_name("gone")), ignore_errors=True)
    eventually(lambda: not Path(f"/proc/{pid}/exe").exists(), "the daemon leaves")
    assert warm_mocked.settle() == "ABSENT sent"
    assert warm_mocked.job() == "USED sent"


def test_nonsense_and_silence_harm_nothing(warm_mocked):
    pid = warm_mocked.pid()
    descriptors = len(os.listdir(f"/proc/{pid}/fd"))
    silent = [warm_mocked.connect() for _ in range(300)]
    noise = random.Random(1)
    packets = [noise.randbytes(noise.choice([1, 5, 100, 40000])) for _ in range(200)]
    for packet in [*packets, b"", b"\x0a\x00", b"\x12\x00", b"\x22\x00", b"\x1a\x02\x08\x63"]:
        with warm_mocked.connect() as connection:
            connection.send(packet)
    reader, writer = os.pipe()
    oversized = os.memfd_create("oversized")
    os.truncate(oversized, 1 << 30)
    for files in [[reader], [oversized], [reader, writer, oversized]]:
        with warm_mocked.connect() as connection:
            socket.send_fds(connection, [b"x"], files)
    warm_mocked.job("app=Escape", "hints=x", "key=../escape")
    warm_mocked.job("app=Ring", "hints=x", f"key={warm_mocked.jdk_layer().stem}")

    warm_mocked.settle("app=B", "hints=b")
    assert warm_mocked.builds() == ["JDK", "A", "B"]
    assert warm_mocked.pid() == pid
    for file in [reader, writer, oversized]:
        os.close(file)
    for connection in silent:
        connection.close()
    eventually(lambda: len(os.listdir(f"/proc/{pid}/fd")) <= descriptors, "the descriptors are released")


def test_log_is_bounded(warm_mocked):
    for _ in range(10000):
        with warm_mocked.connect() as connection:
            connection.send(b"\xff")
    logs = list(warm_mocked.folder().glob("daemon.log*"))
    assert len(logs) == 2 and all(log.stat().st_size < 270_000 for log in logs)

"""Looking into the cache and into running jobs, with Carafe's commands and with the JDK's own tools."""

import contextlib
import getpass
import json
import os
import pty
import re
import signal
import socket
import stat
import subprocess
import termios
from pathlib import Path

import pytest

from harness import ENVIRONMENT, JDK, QUICK_START, eventually, javac, run, succeed

SOURCES = Path(__file__).parent / "inspected"
# scripts/test unpacks VisualVM, unless it is installed.
HEAP_LIBRARY = Path(os.environ.get("VISUALVM_ROOT", "/"),
                    "usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inspected")
    javac(folder, "-g", "-cp", HEAP_LIBRARY, *SOURCES.glob("*.java"))
    return folder


@pytest.fixture(scope="module")
def cached(warm_carafe, classes):
    """Carafe with a layer for Patient."""
    for _ in range(2):
        assert warm_carafe.warm("-cp", classes, "Patient").returncode == 0
    return warm_carafe


@contextlib.contextmanager
def started(carafe, classes, *flags, wish="rest"):
    command = [carafe.programs / "carafe", "run", *flags, "-cp", classes, "Patient", wish]
    with subprocess.Popen(command, env=ENVIRONMENT | carafe.env, cwd=classes, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert process.stdout.readline().startswith("ready")
            yield process
        finally:
            process.kill()
    socket_of(process.pid).unlink(missing_ok=True)


@pytest.fixture(scope="module")
def pid(cached, classes):
    with started(cached, classes, "-Xmx64m", "-Dward=7") as process:
        eventually(counters_of(process.pid).exists, "the counters are published")
        yield str(process.pid)


def counters_of(pid):
    return Path(f"/tmp/hsperfdata_{getpass.getuser()}/{pid}")


def socket_of(pid):
    return Path(f"/tmp/.java_pid{pid}")


def stock(tool, *arguments):
    return succeed([JDK / "bin" / tool, *(f"-J{flag}" for flag in QUICK_START), *arguments])


def facts_from(classes, *arguments):
    """What a helper prints on the stock JVM, by the first word of each line."""
    output = succeed([JDK / "bin/java", *QUICK_START, "-cp", f"{classes}:{HEAP_LIBRARY}", *arguments])
    return dict(line.split(" ", 1) for line in output.splitlines())


def check_dump(classes, dump):
    facts = facts_from(classes, "DumpReader", dump)
    assert (facts["order"], facts["prices"], facts["main"]) == ("77 false 11 rooted", "[1.5, -2.25]", "Patient.java")
    assert int(facts["retained"]) > 1234 * 64
    return int(facts["orders"])


def on_terminal(carafe, *arguments, env=None, keys=b"", width=0):
    """What a command writes to a terminal. The keys are typed once it has shown a table."""
    ours, its = pty.openpty()
    termios.tcsetwinsize(its, (24, width))
    environment = ENVIRONMENT | carafe.env | {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
    command = [carafe.programs / "carafe-tool", *arguments]
    with subprocess.Popen(command, env=environment, stdin=its, stdout=its) as tool:
        os.close(its)
        output = b""
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 1 << 16):
                output += piece
                if keys and b"PID" in output:
                    os.write(ours, keys)
                    keys = b""
    os.close(ours)
    assert tool.returncode == 0
    return output.decode()


def test_class_layout(cached):
    assert cached.json("class", "java.lang.Object")["instance_size"] == 8
    order = cached.json("class", "Patient$Order")
    assert (order["loader"], order["used_by"], order["superclasses"]) == ("app", ["Patient"], ["java.lang.Object"])
    ends = [0] + [row["offset"] + row["size"] for row in order["layout"]]
    assert [row["offset"] for row in order["layout"]] + [order["instance_size"]] == ends
    assert {"id", "customer", "paid", "(padding)"} <= {row["name"] for row in order["layout"]}
    assert any("Object.toString()" in row["method"] for row in order["vtable"])
    assert "did you mean `java.util.HashMap`" in cached.tool("class", "hashmap").stderr


def test_class_bytecode_is_what_javap_shows(cached):
    listing = re.findall(r"^ +(\d+): ([a-z]\w+)", stock("javap", "-p", "-c", "java.lang.String"), re.MULTILINE)
    methods = cached.json("class", "java.lang.String", "--show", "bytecode")["methods"]
    assert [(str(row["bci"]), row["opcode"]) for method in methods for row in method.get("bytecode", [])] == listing


def test_class_method(cached):
    text = cached.do("class", "Patient$Order", "--method", "<init>")
    assert re.search(r"1 +0 +\d+ +long id\n", text) and re.search(r"15 +5 +lload_1 +\(id\)\n", text)
    assert re.search(r"0x[0-9a-f]+ +ret\n", text)
    assert "no method `nope`" in cached.tool("class", "Patient", "--method", "nope").stderr


def test_strings(cached):
    assert cached.json("strings", "ready *") == [{"text": "ready \u2615\U0001f9c9", "length": 9, "layer": "Patient"}]
    assert [row["layer"] for row in cached.json("strings", "java.home")] == ["JDK"]
    rows = cached.json("strings")
    assert all(len(row["text"].encode("utf-16-le")) == 2 * row["length"] for row in rows)
    own = [row for row in rows if row["layer"] in ("JDK", "Patient")]  # Other tests' applications repeat some.
    texts = [row["text"] for row in own if row["text"].isascii() and "\0" not in row["text"]]
    assert texts == sorted(set(texts)) and len(texts) > 1000


def test_lists_sort_and_filter(cached):
    sizes = [row["methods"] for row in cached.json("classes", "java.util.*", "--sort", "methods", "--limit", "5")]
    assert sizes == sorted(sizes, reverse=True) and len(sizes) == 5 and sizes[0] > 50
    assert len(cached.json("classes")) == len(cached.do("classes").splitlines()) - 1 == cached.json("status")["classes"]
    found = cached.json("classes", "--app", "Patient", "--filter", "*$Order")
    assert [row["name"] for row in found] == ["Patient$Order"]


def test_why_accounts_for_the_time(cached, classes):
    def times(*flags):
        cached.run(*flags, "-cp", classes, "Patient")
        why = cached.json("why", "Patient")
        assert why["page_faults"] > 50 and why["nanoseconds"] == sum(phase["nanoseconds"] for phase in why["phases"])
        assert why["page_fault_nanoseconds"] > why["page_faults"]
        return {phase["name"]: phase["nanoseconds"] for phase in why["phases"]}

    warm, interpreted = times(), times("-Xint")
    assert all(warm[name] > 0 for name in ["mapping", "boot", "claims", "initializers", "compiled and native code"])
    assert interpreted["interpreted code"] > warm["interpreted code"]
    assert times("-XX:StressGC=2000")["collection"] > warm["collection"]


def test_why_groups_misses(warm_carafe, classes):
    warm_carafe.run("-cp", f"{classes}:/nowhere", "BeanClient", "0")
    why = warm_carafe.json("why", "BeanClient")
    causes = why["causes"]
    assert sum(cause["count"] for cause in causes) == why["classes_loaded"] - why["classes_cached"]
    assert len({cause["reason"] for cause in causes}) == len(causes) and causes[0]["count"] > 10
    assert "carafe wait" in causes[0]["advice"]
    assert len(warm_carafe.do("why", "BeanClient").splitlines()) < 60
    warm_carafe.do("evict", "BeanClient")


def test_ps(cached, pid):
    job, = [job for job in cached.json("ps") if job["pid"] == int(pid)]
    assert (job["command"], job["heap_limit"]) == ("Patient rest", 64 << 20)
    assert 0 < job["heap_bytes"] < job["heap_limit"] and job["private_bytes"] > 0 and job["shared_bytes"] > 0
    assert "not a job" in cached.tool("stack", str(os.getpid())).stderr


def test_top_explains_a_busy_job(cached, classes):
    mark = f"spin-{os.getpid()}"  # The filter keeps top away from the jobs of other tests.
    with started(cached, classes, wish=mark):
        def row():
            return next((job for job in cached.json("top", "--filter", f"*{mark}")["jobs"] if job["method"]), None)

        job = eventually(row, "top shows the method")
        assert (job["thread"], job["method"]) == ("a rather busy poller", "Patient.spin(Patient.java:58)")


def test_terminal(cached, pid):
    assert "\x1b[1mPID" in on_terminal(cached, "ps")
    assert "\x1b" not in on_terminal(cached, "ps", env={"NO_COLOR": "1"}) + cached.do("ps")
    assert on_terminal(cached, "top", "--filter", "Patient rest", keys=b"q").endswith("\x1b[?1049l")


def test_tables_fit_a_narrow_terminal(cached, pid):
    def screen(*arguments):
        lines = on_terminal(cached, *arguments, env={"NO_COLOR": "1"}, width=80).splitlines()
        assert max(map(len, lines)) <= 80
        return lines

    assert screen("ps", "--filter", "Patient rest")[1].endswith("Patient rest")
    assert screen("top", "--filter", "Patient rest", "--count", "1")[3].endswith("METHOD")
    assert "METADATA" in screen("gcstat", str(pid), "--count", "1")[0]
    assert "..." in screen("strings", "--sort", "length", "--limit", "1")[1]
    names = [line.split()[0] for line in screen("classes", "java.util.concurrent.ConcurrentHashMap*")]
    assert "java.util.concurrent.ConcurrentHashMap" in names and any("..." in name for name in names)
    assert "..." not in cached.do("classes") and screen("why") and screen("apps")


def test_stack(cached, pid):
    dump = cached.json("stack", pid, "--locks")
    threads = {thread["name"]: thread for thread in dump["threads"]}
    assert [sorted(cycle) for cycle in dump["deadlocks"]] == [["auditor", "seller"]]
    assert threads["auditor"]["state"] == "BLOCKED"
    assert [lock.split(" <")[0] for lock in threads["auditor"]["locks"]] == ["waiting to lock", "owns"]
    assert Path(f"/proc/{pid}/task/{threads['seller']['native_id']}/comm").read_text() == "seller\n"
    assert stat.S_IMODE(socket_of(pid).stat().st_mode) == 0o600


def test_heap(cached, classes, pid, tmp_path):
    row, = cached.json("heap", pid, "--filter", "Patient$Order")
    assert (row["instances"], row["bytes"]) == (1234, 1234 * 24)
    assert cached.tool("heap", pid, "--dump", "a.hprof", cwd=tmp_path).returncode == 0
    assert check_dump(classes, tmp_path / "a.hprof") == 1234
    assert "File exists" in cached.tool("heap", pid, "--dump", tmp_path / "a.hprof").stderr


def test_gcstat_and_jstat_see_a_collection(cached, pid):
    before, = cached.json("gcstat", pid)
    stock("jcmd", pid, "GC.run")
    eventually(lambda: cached.json("gcstat", pid)[0]["full_collections"] > before["full_collections"], "it is counted")
    assert len(cached.do("gcstat", pid, "--count", "3", "--interval", "0.01").splitlines()) == 4

    def jstat(option):
        return dict(zip(*map(str.split, stock("jstat", option, pid).splitlines())))

    assert int(jstat("-gc")["FGC"]) > before["full_collections"]
    assert 0 < float(jstat("-gcutil")["O"]) < 100
    assert int(jstat("-class")["Loaded"]) > 400


def test_jps_and_jcmd(cached, pid):
    line = f"{pid} Patient rest -Xmx64m -Dward=7"
    assert line in stock("jps", "-lmv").splitlines()
    home = Path(cached.do("home").strip())
    assert line in succeed([home / "bin/jps", "-lmv"], env=cached.env).splitlines()
    script = "VM.version\nVM.system_properties\nVM.flags\nVM.command_line\nVM.uptime\nGC.heap_info\nhelp\n"
    output = succeed([JDK / "bin/jcmd", pid, "-f", "/dev/stdin"], input=script)
    for text in ["JDK 17.", "ward=7", "MaxHeapSize=67108864", "java_command: Patient rest", "eden", "Thread.print"]:
        assert text in output
    assert "Unknown diagnostic command" in "".join(run([JDK / "bin/jcmd", pid, "VM.nonsense"]).stderr)


def test_jstack_and_jmap_wake_the_listener(cached, classes, tmp_path):
    with started(cached, classes, "-XX:-UsePerfData") as job:
        dump = stock("jstack", "-l", job.pid)
        assert "Found 1 deadlock." in dump and "\t- locked <" in dump and "Locked ownable synchronizers" in dump
        assert re.search(r" 1234 +29616  Patient\$Order\n", stock("jmap", "-histo:live", job.pid))
        assert "Heap dump file created" in stock("jmap", f"-dump:live,format=b,file={tmp_path}/j.hprof", job.pid)
        assert not counters_of(job.pid).exists()
    assert check_dump(classes, tmp_path / "j.hprof") == 1234


def test_jmx(cached, classes, tmp_path):
    with started(cached, classes) as job:
        facts = facts_from(classes, "BeanClient", job.pid, tmp_path / "b.hprof")
    assert (facts["command"], facts["deadlocked"]) == ("Patient rest", "2")
    assert all(int(facts[name]) > 0 for name in ["heap", "pools", "collections", "classes"])
    assert (tmp_path / "b.hprof").read_bytes().startswith(b"JAVA PROFILE")


def test_dump_on_out_of_memory(cached, classes, tmp_path):
    result = cached.run("-Xmx6m", "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={tmp_path}", "-cp", classes,
                        "Patient", "overflow")
    assert result.returncode == 1 and result.stdout.count("Heap dump file created") == 1
    assert check_dump(classes, *tmp_path.glob("java_pid*.hprof")) > 10_000


def test_bad_requests_leave_the_job_alone(cached, pid):
    cached.do("stack", pid)
    for request, answer in [(b"2\0threaddump\0\0\0\0", b"101\n"), (b"1\0load\0x\0\0\0", b"1\nCarafe does not support"),
                            (b"1\0jcmd\0 '\0\0\0", b"1\n"), (b"1\0dumpheap\0\0\0\0", b"1\n"), (b"1\0thr", b"")]:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(socket_of(pid)))
            connection.sendall(request)
            connection.shutdown(socket.SHUT_WR)
            assert connection.makefile("rb").read().startswith(answer)
    socket_of(pid).unlink()  # As a cleaner of /tmp would.
    assert json.loads(cached.do("stack", pid, "--json"))["threads"]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a second user")
def test_other_users_get_no_answer(cached, pid):
    cached.do("stack", pid)
    socket_of(pid).chmod(0o666)  # So that it is the job that has to refuse.
    with socket.socket(socket.AF_UNIX) as connection:
        os.seteuid(65534)
        try:
            connection.connect(str(socket_of(pid)))
        finally:
            os.seteuid(0)
            socket_of(pid).chmod(0o600)
        with contextlib.suppress(ConnectionError):
            connection.sendall(b"1\0threaddump\0\0\0\0")
            assert connection.recv(1) == b""


@pytest.mark.parametrize("flag, status", [("-Xrs", 0), ("-XX:+DisableAttachMechanism", 1)])
def test_flags_about_attaching(cached, classes, flag, status):
    with started(cached, classes, flag) as job:
        cached.do("gcstat", str(job.pid))
        assert cached.tool("stack", str(job.pid)).returncode == status
        assert job.poll() is None


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_files_go_with_the_job(cached, classes, ending):
    with started(cached, classes) as job:
        cached.do("gcstat", str(job.pid))
        cached.do("stack", str(job.pid))
        job.send_signal(ending)
        job.wait()
        if ending == signal.SIGKILL:
            cached.do("ps")
        assert not socket_of(job.pid).exists() and not counters_of(job.pid).exists()

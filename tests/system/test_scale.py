"""Ten times the usual sizes. Only with --thorough; -s shows the times and the memory."""

import re
import subprocess
import time
import zipfile
from pathlib import Path

import pytest

from harness import javac, run, succeed


@pytest.fixture(autouse=True)
def only_if_thorough(pytestconfig):
    if not pytestconfig.getoption("thorough"):
        pytest.skip("needs --thorough")


def timed(title, action):
    start = time.monotonic()
    result = action()
    print(f"{title}: {time.monotonic() - start:.3f} s")
    return result


def peak_mebibytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) >> 10


def test_500_jars_with_50000_classes(carafe, tmp_path):
    (tmp_path / "Main.java").write_text("""public class Main { public static void main(String[] a) throws Exception {
        int sum = 0;
        for (int i = 0; i < 50000; i++) sum += Class.forName("p" + (100 + i / 100) + ".C" + (100 + i % 100))
            .getConstructor().newInstance().hashCode();
        System.out.println(sum); } }""")
    (tmp_path / "CNNN.java").write_text("package pNNN; public class CNNN { public int hashCode() { return 2; } }")
    javac(tmp_path, *tmp_path.glob("*.java"))
    template = (tmp_path / "pNNN/CNNN.class").read_bytes()
    jars = [tmp_path / f"{package}.jar" for package in range(100, 600)]
    for jar in jars:
        with zipfile.ZipFile(jar, "w") as archive:
            for name in (f"p{jar.stem}/C{number}" for number in range(100, 200)):
                archive.writestr(f"{name}.class", template.replace(b"pNNN/CNNN", name.encode()))
    command = ["/usr/bin/time", "-f", "%U s user, %S s system, %M KiB", carafe.programs / "carafe", "run",
               "-cp", ":".join(map(str, [*jars, tmp_path])), "Main"]
    carafe.warm("-version")
    for title in ["first", "second", "third"]:
        result = timed(f"{title} run", lambda: run(command, env=carafe.env))
        print(result.stderr, end="")
        assert result.stdout == "100000\n"
        timed("its build", lambda: carafe.do("wait"))
    status, why = carafe.json("status"), carafe.json("why")
    print(f"cache {status['cache_bytes'] >> 20} MiB, daemon {peak_mebibytes(status['pid'])} MiB")
    assert why["classes_cached"] > 50000 and peak_mebibytes(status["pid"]) < 100


def test_commands_with_100000_classes(carafe, tmp_path):
    """Twenty applications, whose classes and strings mingle when they are sorted."""
    (tmp_path / "Some.java").write_text("""package org.example.pNNN.services; class HandlerOfRequestsNNNNNN {
        String say(int i) { return i < 0 ? "no request NNNNNN was found" : i > 0 ? "key.NNNNNN" : "\\"NNNNNN\\""; }
        }""")
    javac(tmp_path, tmp_path / "Some.java")
    template = next(tmp_path.rglob("*.class")).read_bytes()
    for app in range(20):
        with zipfile.ZipFile(tmp_path / f"app{app}.jar", "w") as archive:
            for number in range(100000 + app, 200000, 20):
                archive.writestr(f"org/example/p{number // 1000}/services/HandlerOfRequests{number}.class",
                                 template.replace(b"NNNNNN", b"%d" % number).replace(b"NNN", b"%d" % (number // 1000)))
        succeed([carafe.programs / "carafe", "warm", tmp_path / f"app{app}.jar"], env=carafe.env)
    carafe.warm("-version")
    assert len(carafe.json("classes", "org.example.*")) == 100000 and len(carafe.json("strings", "key.1*")) == 100000
    for command in ["status", "apps", "why", "ps", "top --filter none", "wait", "home", "classes", "classes *Map",
                    "classes --filter *app7*", "classes --sort source", "classes --sort methods",
                    "class java.lang.String", "strings", "strings *found*", "strings --sort length"]:
        for words in [command.split(), [*command.split(), "--json"]]:
            timed(" ".join(words), lambda: subprocess.run([carafe.programs / "carafe", *words], env=carafe.env,
                                                          stdout=subprocess.DEVNULL, check=True))


def test_1000_applications(mocked):
    timed("1,000 mock builds", lambda: [mocked.settle(f"app=A{number}", "hints=a") for number in range(1000)])
    assert timed("a mock job", lambda: mocked.job("app=A0")) == "USED USED sent"
    assert timed("status", lambda: mocked.json("status"))["apps"] == 1000
    print(f"daemon {peak_mebibytes(mocked.pid())} MiB")
    assert peak_mebibytes(mocked.pid()) < 30
    mocked.do("stop")
    timed("evicting half", lambda: mocked.tool("verify", env={"CARAFE_CACHE_MAX": "50m"}))
    assert 400 < mocked.json("status")["apps"] < 600 and mocked.job("app=A0") == "USED USED sent"

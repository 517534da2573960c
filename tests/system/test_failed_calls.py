"""The Nth write or allocation of the daemon or the builder fails. With --thorough, for every N."""

import itertools
import shutil
import signal
import subprocess
import zipfile
from collections import Counter

import pytest

from harness import ENVIRONMENT, Carafe, eventually, javac, stock_java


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


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """The arguments of a program that prints something else if a class is taken from the wrong place."""
    folder = tmp_path_factory.mktemp("program")
    names = ["Versioned", "Linked", "Loose", "Plugin"]
    (folder / "Main.java").write_text("""public class Main { public static void main(String[] a) throws Exception {
        var loader = new java.net.URLClassLoader(new java.net.URL[] {new java.io.File(a[0]).toURI().toURL()}, null);
        System.out.println(new Main() + " " + new Versioned() + new Linked() + new Loose()
            + loader.loadClass("Plugin").getConstructor().newInstance()); }
        public String toString() { return getClass().getPackage().getImplementationVersion(); } }""")
    for word in ["right", "wrong"]:
        for name in names:
            (folder / f"{name}.java").write_text(
                f'public class {name} {{ public String toString() {{ return "{word}"; }} }}')
        javac(folder / word, *folder.glob("*.java"))

    def pack(name, entries, manifest=""):
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\n{manifest}\n")
            for entry, source in entries.items():
                jar.write(folder / f"{source}.class", f"{entry}.class")
        return folder / name

    main = {"Main": "right/Main", "Versioned": "wrong/Versioned", "META-INF/versions/9/Versioned": "right/Versioned"}
    pack("linked.jar", {"Linked": "right/Linked"})
    (folder / "loose").mkdir()
    shutil.copy(folder / "right/Loose.class", folder / "loose")
    class_path = [pack("main.jar", main, "Multi-Release: true\nClass-Path: linked.jar\n"), folder / "loose",
                  pack("last.jar", {name: f"wrong/{name}" for name in names})]
    return ["-cp", ":".join(map(str, class_path)), "Main", pack("plugin.jar", {"Plugin": "right/Plugin"})]


# Keeps what a builder has handed in, once for each content. A layer's first bytes hold its random id.
KEEP_SURVIVOR = """#!/bin/sh
output=${0%.hook}.output layer=$(echo new.*.layer)
[ "$(head -c 2 "$output")" = "$(printf '\\10\\1')" ] || layer=/dev/null  # Unless its outcome is BUILT.
kept="${0%/*}/survivors/$(tail -c +17 "$layer" | cat "$output" - | cksum)"
mkdir "$kept" 2>/dev/null && cp "$output" "$kept/output" && cp --sparse=always "$layer" "$kept/layer"
"""


def write_script(path, text):
    path.unlink(missing_ok=True)
    path.write_text(text)
    path.chmod(0o755)


class ReplacedBuilder(Carafe):
    def __init__(self, build, scratch):
        super().__init__(shutil.copytree(build / "bin", scratch / "bin"), scratch / "cache")
        self.real_builder = (self.programs / "carafe-builder").rename(self.programs / "real-builder")

    def next_build(self, commands):
        """Has the next build done by these shell commands, and later ones by the real builder."""
        write_script(self.programs / "carafe-builder", f'#!/bin/sh\nln -sf real-builder "$0"\n{commands}\n')

    def build_anew(self, layer, arguments):
        self.do(*(["clean"] if layer == "jdk" else ["evict", "Main"]))
        self.run(*(["-version"] if layer == "jdk" else arguments))
        assert self.tool("wait", timeout=None).returncode == 0


@pytest.mark.parametrize("layer, kind, stride", [
    ("app", "write", 1), ("app", "allocation", 61), ("jdk", "write", 1), ("jdk", "allocation", 199)])
def test_failure_in_the_builder_publishes_nothing_wrong(pytestconfig, build, program, tmp_path, layer, kind, stride):
    expected = stock_java(*program).stdout
    assert expected.endswith(4 * "right" + "\n")
    endings, survivors = tmp_path / "endings", tmp_path / "survivors"
    survivors.mkdir()
    write_script(tmp_path / "endings.hook", KEEP_SURVIVOR)
    with ReplacedBuilder(build, tmp_path) as carafe:
        carafe.next_build(f"exec {carafe.real_builder}")
        carafe.warm(*program, env={"CARAFE_BUILD_SECONDS": 10000})
        order = f"{kind} {1 if pytestconfig.getoption('thorough') else stride} {endings}"
        carafe.next_build(f"FAIL_COPIES='{order}' LD_PRELOAD={build}/tests/libfailing.so exec {carafe.real_builder}")
        carafe.build_anew(layer, program)
        assert carafe.json("status")["problems"] == []

        statuses = Counter(map(int, endings.read_text().split()))
        print(f"{statuses.total()} {kind}s failed, with the wait statuses {dict(statuses)}")
        assert statuses.total() > 5
        assert set(statuses) <= {0, 1 << 8, signal.SIGABRT}  # It may give up, but not by a fault.

        for survivor in survivors.iterdir():
            carafe.next_build(f"cp '{survivor}/layer' new.$PPID.layer; cat '{survivor}/output'")
            carafe.build_anew(layer, program)
            for _ in range(2):
                result = carafe.warm(*program)
                assert (result.stdout, result.stderr) == (expected, ""), survivor
            assert carafe.json("why")["app_layer"] == "used", survivor
            shutil.rmtree(survivor)

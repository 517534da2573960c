"""Programs that come as multi-release jars, signed jars or source files run as on `java`, cold and warm."""

import zipfile

import pytest

from harness import JDK, QUICK_START, javac, stock_java, succeed

MAIN = """
    package demo;
    public class Main {
        public static void main(String[] arguments) throws Exception {
            for (String name : new String[] {"Old", "Middle", "Future"}) {
                Class<?> type = Class.forName("demo." + name);
                System.out.println(type.getConstructor().newInstance() + " " + type.getResource(name + ".class"));
                System.out.println(type.getSigners() != null);
            }
            System.out.println(new Middle() + " " + Main.class.getPackage().getImplementationVersion());
            System.out.println(Main.class.getPackage().isSealed());
        }
    }"""
VERSIONS = {"": ["Old", "Middle", "Future"], "11": ["Middle"], "17": ["Middle"], "18": ["Middle", "Future"]}
MANIFEST = "Manifest-Version: 1.0\nMain-Class: demo.Main\nImplementation-Version: 1.5\n"


def pack(jar, classes, attributes):
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", MANIFEST + attributes)
        for version in VERSIONS:
            for path in (classes / f"v{version}").rglob("*.class"):
                archive.write(path, (version and f"META-INF/versions/{version}/") + f"demo/{path.name}")


def sign(jar):
    options = [*(f"-J{flag}" for flag in QUICK_START), "-keystore", jar.parent / "keys", "-storepass", "for tests"]
    succeed([JDK / "bin/keytool", "-genkeypair", *options, "-keyalg", "EC", "-alias", "own", "-dname", "CN=test"])
    succeed([JDK / "bin/jarsigner", *options, jar, "own"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packaging")
    for version, names in VERSIONS.items():
        sources = folder / f"v{version}"
        sources.mkdir()
        if not version:
            (sources / "Main.java").write_text(MAIN)
        for name in names:
            (sources / f"{name}.java").write_text(
                f'package demo; public class {name} {{ public String toString() {{ return "{name}{version}"; }} }}')
        javac(sources, *sources.glob("*.java"))
    pack(folder / "plain.jar", folder, "")
    pack(folder / "versions.jar", folder, "Multi-Release: true\n")
    pack(folder / "sealed.jar", folder, "Sealed: true\n")
    pack(folder / "signed.jar", folder, "Multi-Release: true\n")
    sign(folder / "signed.jar")
    (folder / "script").write_text("""#!/usr/bin/env java --source 17
        class Script { public static void main(String[] words) { System.exit(words[0].length()); } }""")
    (folder / "Fails.java").write_text("class Fails { public static void main(String[] a) { a[0] = null; } }")
    (folder / "Wrong.java").write_text("class Wrong { int i = true; }")
    return folder


# The runs of one row follow each other on one cache.
@pytest.mark.parametrize("runs", [
    2 * ["-jar plain.jar"],
    2 * ["-jar sealed.jar"],
    2 * ["-jar signed.jar"],
    2 * ["-jar versions.jar"] + ["-Djdk.util.jar.version=11 -jar versions.jar",
                                 "-Djdk.util.jar.enableMultiRelease=false -jar versions.jar"],
    2 * ["-p versions.jar -m versions"],
    ["--source 17 script four", "Fails.java", "Wrong.java", "Absent.java"],
], ids=lambda runs: runs[0])
def test_runs_as_on_java(warm_carafe, folder, runs):
    for arguments in map(str.split, runs):
        ours, stock = warm_carafe.warm(*arguments, cwd=folder), stock_java(*arguments, cwd=folder)
        assert (ours.returncode, ours.stdout, ours.stderr) == (stock.returncode, stock.stdout, stock.stderr)

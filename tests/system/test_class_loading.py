"""The options that change how classes are found, checked and limited have the effect that they have on `java`."""

import re

import pytest

from harness import javac, make_jar, stock_java

APPLICATION = {
    "Find.java": """
        public class Find {
            public static void main(String[] names) {
                for (String name : names) {
                    try {
                        Class<?> found = Class.forName(name);
                        System.out.println(found + " " + (found.getClassLoader() == null)
                            + " " + found.getModule().getName()
                            + " " + found.getPackage() + " " + found.desiredAssertionStatus());
                    } catch (ClassNotFoundException | LinkageError e) {
                        System.out.println(e);
                    }
                }
            }
        }""",
    "Directives.java": """
        public class Directives {
            public static void main(String[] names) throws Exception {
                ClassLoader.getSystemClassLoader().setClassAssertionStatus("Unrelated", true);
                Find.main(names);
            }
        }""",
    "Flood.java": """
        public class Flood extends ClassLoader {
            public static void main(String[] arguments) throws Exception {
                byte[] bytes = Flood.class.getResourceAsStream("Flood.class").readAllBytes();
                java.util.List<Class<?>> kept = new java.util.ArrayList<>();
                try {
                    while (true) kept.add(new Flood().defineClass(null, bytes, 0, bytes.length));
                } catch (OutOfMemoryError e) {
                    kept.clear();
                    System.out.println(e.getMessage());
                }
            }
        }""",
    "Outer.java": "package a; public class Outer {}",
    "Inner.java": "package a.b; public class Inner {}",
    "Similar.java": "package ab; public class Similar {}",
}
EXTRA = {"Extra.java": "package extra; public class Extra {}"}
PATCH = {"Patch.java": "package java.util; public class Patch {}"}


def compile_into(folder, name, sources, *flags):
    source_folder = folder / f"{name}-sources"
    source_folder.mkdir()
    for file, text in sources.items():
        (source_folder / file).write_text(text)
    javac(folder / name, *flags, *source_folder.iterdir())
    make_jar(folder / f"{name}.jar", folder / name)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("loading")
    compile_into(path, "app", APPLICATION)
    compile_into(path, "extra", EXTRA)
    compile_into(path, "patch", PATCH, "--patch-module", f"java.base={path / 'patch-sources'}")
    (path / "broken.jar").write_bytes((path / "extra.jar").read_bytes()[:100])
    return path


ASKED = "a.Outer a.b.Inner ab.Similar Find java.util.Stack"


@pytest.mark.parametrize("command", [
    "-Xbootclasspath/a:extra Find extra.Extra",
    "-Xbootclasspath/a:missing:broken.jar:extra.jar Find extra.Extra extra.Gone",
    "-Xbootclasspath/a:patch Find java.util.Patch",
    "--patch-module java.base=patch Find java.util.Patch",
    "--patch-module java.base=extra:patch.jar Find java.util.Patch extra.Extra",
    "--limit-modules java.base Find java.util.logging.Level java.sql.Date",
    "--limit-modules java.logging Find java.util.logging.Level java.sql.Date",
    "-Xverify:all Find java.sql.Date",
    f"-ea:a... -da:a.b... Find {ASKED}",
    f"-da:a.Outer -ea -esa Find {ASKED}",
    f"-ea:... -ea:java.util... -ea:a.b.Inner -da:a.b.Inner Find {ASKED}",
    f"-ea -da:a... -ea:a.b.Inner -da:... Directives {ASKED}",
    "-XX:MaxMetaspaceSize=16m Flood",
])
def test_option_acts_as_on_java(carafe, folder, command):
    arguments = ["-cp", "app", *command.split()]
    expected = stock_java(*arguments, cwd=folder)
    actual = carafe.run(*arguments, cwd=folder)
    assert (actual.stdout, actual.returncode) == (expected.stdout, expected.returncode)


@pytest.mark.parametrize("option", ["-verbose:class", "-Xlog:class+load"])
def test_verbose_class_names_each_class_once_with_its_source(carafe, folder, option):
    output = carafe.run("-Xshare:off", option, "-cp", "app.jar", "Find", "a.Outer", cwd=folder).stdout
    loads = re.findall(r"^\[[\d.]+s\]\[info\]\[class,load\] (\S+) source: (.*)$", output, re.MULTILINE)
    assert loads[0] == ("java.lang.Object", "jrt:/java.base")
    assert ("a.Outer", f"file:{folder}/app.jar") in loads
    assert len(dict(loads)) == len(loads)

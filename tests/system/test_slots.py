"""Classes of custom loaders come from the cache, and the loaders cannot tell, whatever has changed since."""

import itertools
import re
import shutil
import zipfile

import pytest

from harness import ROOT, javac, make_jar, stock_java

SOURCES = {
    "Base": 'public class Base { public int size = 1; public String name() { return "base"; } }',
    "Token": "public class Token { public String toString() { return \"token\"; } }",
    "Library": """public class Library {
        public static int answer() { return 42; }
        public static Token token() { return new Token(); } }""",
    "Helper": """public class Helper extends Base {
        static final Object[] KEPT = {Helper.class.getClassLoader(), new Helper[1][1]};
        static String describe(Base base) { return base.name() + base.size; } }""",
    "Late": "public class Late { int value = 7; }",
    "Unused": "public class Unused { int value; }",
    "Oops": "public class Oops extends RuntimeException {}",
    "Shape": "public interface Shape { int sides(Late late); }",
    "Second": "public class Second implements Runnable { public void run() { System.out.println(new Late().value); } }",
    "Plugin": """public class Plugin implements Runnable {
        static Object nothing;
        static void fail() { throw new Oops(); }
        public void run() {
            System.out.println(nothing instanceof Unused || (Unused) nothing != null);
            System.out.println(Helper.describe(new Helper()));
            System.out.println("answer " + Library.answer());
            Object token = Library.token();
            System.out.println(token instanceof Token);
            try { fail(); } catch (Oops e) { System.out.println("caught"); }
            Late late = new Late();
            Shape shape = given -> given.value + late.value;
            System.out.println(shape.sides(late));
        } }""",
    "Generated": """public class Generated extends Base implements Runnable {
        public String name() { return "generated"; }
        public void run() { System.out.println(Helper.describe(this)); } }""",
}
CHANGED = {
    "Base": 'public class Base { int before = 5; public int size = 2; public String name() { return "other"; } }',
    "Library": SOURCES["Library"].replace("42", "43"),
    "Late": "public class Late { long before; int value = 8; }",
    "Shape": "public interface Shape { default void more() {} int sides(Late late); }",
    "Oops": "public class Oops {}",
}
LIBRARY = ["Base", "Library", "Token"]
PLUGIN = [name for name in SOURCES if name not in [*LIBRARY, "Generated"]]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    javac(folder / "host", ROOT / "tests/system/slots/Host.java")
    for version, sources in ("original", SOURCES), ("changed", CHANGED):
        (folder / version).mkdir()
        for name, text in sources.items():
            (folder / version / f"{name}.java").write_text(text)
        javac(folder / version, "-cp", folder / "original", *(folder / version).glob("*.java"))
    return folder


PADDINGS = itertools.count(0, 300)


class Plugins:
    """One application, with a layer of its own in the shared cache."""

    def __init__(self, carafe, classes, folder):
        self.carafe, self.classes, self.folder = carafe, classes, folder
        make_jar(folder / "host.jar", classes / "host")
        with zipfile.ZipFile(folder / "host.jar", "a") as jar:
            jar.writestr(str(folder), "x" * next(PADDINGS))  # So that it borrows no other test's layer.

    def jar(self, name, members=LIBRARY + PLUGIN, changed=(), suffix="class"):
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as jar:
            for member in members:
                version = "changed" if member in changed else "original"
                jar.write(self.classes / version / f"{member}.class", f"{member}.{suffix}")
        return self.folder / name

    def command(self, arguments):
        return ["-cp", self.folder / "host.jar", "Host", *arguments]

    def warm(self, *arguments):
        assert self.carafe.warm(*self.command(arguments)).returncode == 0

    def check(self, *arguments):
        """Returns what the job says of its use of the cache, and its output."""
        command = self.command(arguments)
        uncached, stock = self.carafe.run("-Xshare:off", *command), stock_java(*command)
        cached = self.carafe.warm(*command)
        assert (cached.returncode, cached.stderr, cached.stdout) == (0, "", uncached.stdout)
        # Only `java` links call sites through classes of the JDK that it asks the loader for.
        assert without_jdk(cached.stdout) == without_jdk(stock.stdout)
        return self.carafe.json("why") | {"output": cached.stdout}


def without_jdk(output):
    return [line for line in output.splitlines() if not line.startswith("~")]


def missed(why):
    return {miss["name"] for miss in why["misses"]} & set(SOURCES)


@pytest.fixture
def plugins(warm_carafe, classes, tmp_path):
    return Plugins(warm_carafe, classes, tmp_path)


def test_two_loaders_each_get_their_classes_and_code_from_the_cache(plugins):
    jar = plugins.jar("all.jar")
    plugins.warm("each", jar, jar)
    why = plugins.check("each", jar, jar)
    assert not missed(why) and why["methods_interpreted"] < 8
    assert missed(plugins.check("each", jar, jar, jar))
    assert not missed(plugins.check("each", jar, jar, jar))


def test_folders_and_nested_jars_are_cached(plugins):
    folder = shutil.copytree(plugins.classes / "original", plugins.folder / "folder")
    with zipfile.ZipFile(plugins.folder / "fat.jar", "w") as fat:
        fat.write(plugins.jar("all.jar"), "lib/all.jar")
    places = [folder, f"{plugins.folder}/fat.jar!/lib/all.jar"]
    plugins.warm("each", *places)
    assert not missed(plugins.check("each", *places))


@pytest.mark.parametrize("changed, also_private", [("Library", []), ("Base", ["Helper"]), ("Late", []), ("Shape", [])])
def test_a_rebuilt_jar_keeps_its_other_classes(plugins, changed, also_private):
    arguments = ["chain", plugins.jar("library.jar", LIBRARY), plugins.jar("plugin.jar", PLUGIN)]
    plugins.warm(*arguments)
    plugins.jar("library.jar", LIBRARY, [changed])
    plugins.jar("plugin.jar", PLUGIN, [changed])
    why = plugins.check(*arguments)
    assert missed(why) == {changed, *also_private} and "Error" not in why["output"]
    assert not missed(plugins.check(*arguments))


def test_a_cached_class_is_verified_against_what_its_loader_gives(plugins):
    plugins.warm("each", plugins.jar("all.jar"))
    why = plugins.check("each", plugins.jar("all.jar", changed=["Oops"]))
    assert "Plugin" not in missed(why) and "VerifyError" in why["output"]


@pytest.mark.parametrize("name", ["Late", "Base", "Shape"])
def test_a_class_that_was_missing_once_stays_missing_for_the_entry_that_failed(plugins, name):
    jar = plugins.jar("all.jar")
    plugins.warm("missing", jar, "Nothing")
    assert "NoClassDefFoundError" in plugins.check("missing", jar, name)["output"]


def test_cached_code_imposes_loader_constraints(plugins):
    library = plugins.jar("library.jar", LIBRARY)
    plugins.warm("child-first", library, plugins.jar("plugin.jar", PLUGIN))
    for _ in "predicted otherwise", "predicted so":
        why = plugins.check("child-first", library, plugins.jar("plugin.jar", [*PLUGIN, "Token"]))
        assert "java.lang.LinkageError" in why["output"]


def test_a_loader_with_cached_classes_is_collected_and_cannot_define_them_twice(plugins):
    jar = plugins.jar("all.jar")
    plugins.warm("each", jar)
    assert not missed(plugins.check("twice", jar))
    assert "collected: true true" in plugins.check("collect", jar)["output"]


def test_a_class_from_no_file_is_never_cached_and_stops_costing_cached_code(plugins):
    arguments = ["override", plugins.jar("all.jar"), (plugins.classes / "original/Generated.class").read_bytes().hex()]
    plugins.warm("each", arguments[1])
    first, second = plugins.check(*arguments), plugins.check(*arguments)
    assert not missed(first) and not missed(second)
    assert [cause["count"] for cause in second["causes"] if "generated" in cause["reason"]] == [1]
    invalidations = plugins.carafe.run("-XX:+PrintCompilation", *plugins.command(arguments)).stderr
    assert "invalidated" not in invalidations
    assert not any(b"Generated" in hints.read_bytes() for hints in plugins.carafe.cache.rglob("*.hints"))


@pytest.mark.parametrize("suffix", ["class", "cls"])
def test_a_loader_without_a_code_source_is_served_from_the_jar_that_it_reads(plugins, suffix):
    generated = (plugins.classes / "original/Generated.class").read_bytes().hex()
    arguments = ["anonymous", "override", plugins.jar("all.jar", suffix=suffix), generated]
    plugins.warm(*arguments)
    assert [(cause["count"], "generated" in cause["reason"]) for cause in plugins.check(*arguments)["causes"]] == [
        (1, True)]
    assert not any(b"Generated" in hints.read_bytes() for hints in plugins.carafe.cache.rglob("*.hints"))
    plugins.jar("all.jar", changed=["Base"], suffix=suffix)
    assert "Base" in missed(plugins.check(*arguments))
    assert not missed(plugins.check(*arguments))


def test_racing_loaders_agree_under_stress(plugins):
    jar = plugins.jar("all.jar")
    plugins.warm("race", jar)
    expected = sorted(stock_java(*plugins.command(["race", jar])).stdout.splitlines())
    for stress in [], ["-XX:StressGC=20"], ["-XX:StressDeopt=3"]:
        result = plugins.carafe.run(*stress, *plugins.command(["race", jar]))
        assert (result.returncode, result.stderr) == (0, "")
        assert sorted(result.stdout.splitlines()) == expected


def test_a_flood_of_loaders_leaves_a_small_layer_that_is_not_rebuilt(plugins):
    arguments = ["flood", plugins.jar("all.jar")]
    for _ in range(3):
        plugins.warm(*arguments)
    log = next(plugins.carafe.cache.rglob("daemon.log"))
    builds = log.read_text()
    plugins.warm(*arguments)
    assert log.read_text() == builds
    assert int(re.findall(r"(\d+) classes", builds)[-1]) < 1000

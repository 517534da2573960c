"""Layers under class paths that are not the ones they were built for. Each result is compared with the stock JVM's."""

import shutil
import zipfile

import pytest

from harness import javac, run, stock_java

LIBRARY_CLASSES = 40
PADDING = "".join(f"static int unused{n}() {{ return {n} * Integer.getInteger(\"p{n}\", {n}); }}" for n in range(30))

SOURCES = {
    "library/lib/Sum.java": "package lib; public class Sum { public static int all() { return 0"
    + "".join(f" + new Part{n}().value()" for n in range(LIBRARY_CLASSES)) + "; } }",
    **{f"library/lib/Part{n}.java": f"package lib; class Part{n} {{ int value() {{ return {n}; }} {PADDING} }}"
       for n in range(LIBRARY_CLASSES)},
    "one/Main.java": 'public class Main { public static void main(String[] a) { System.out.println("one " + '
    'lib.Sum.all() + " " + lib.Sum.class.getPackage().getImplementationVersion()); } }',
    "two/Main.java": 'public class Main { public static void main(String[] a) { System.out.println("two " + '
    "lib.Sum.all()); } }",
    "shadow/lib/Part7.java": "package lib; class Part7 { int value() { return 7000; } }",
    "family/Family.java": """public class Family {
        static Base make() { return new Derived(); }
        public static void main(String[] a) { System.out.println(make().name()); }
    }
    class Base { String name() { return "base"; } }
    class Derived extends Base { String name() { return "derived"; } }""",
    "orphan/Derived.java": 'class Derived { String name() { return "orphan"; } }',
    "injector/lib/Injector.java": """package lib;
    public class Injector {
        public static void main(String[] a) throws Exception {
            if (a.length > 0)
                java.lang.invoke.MethodHandles.lookup().defineClass(
                    java.nio.file.Files.readAllBytes(java.nio.file.Path.of(a[0])));
            System.out.println(Sum.all());
        }
    }""",
    "locale/Title.java": "public class Title { public static void main(String[] a) { "
    'System.out.printf("%s %s %.1f%n", java.util.Locale.getDefault(), "TITLE".toLowerCase(), 1.5); } }',
    "modular/app/Main.java": """package app;
    public class Main {
        public static void main(String[] a) {
            for (Class<?> c : new Class<?>[] {Main.class, lib.Sum.class, java.util.logging.Level.class,
                                              java.sql.Time.class})
                System.out.println(c.getModule() + " " + c.getPackage() + " " + lib.Sum.all());
        }
    }""",
    "salt/Salt.java": "public class Salt { public static void main(String[] a) { "
    "System.out.println(java.util.Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9)); } }",
}


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """A folder of class files for each top-level folder of SOURCES."""
    folder = tmp_path_factory.mktemp("layers")
    for name, text in SOURCES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for part in dict.fromkeys(name.split("/")[0] for name in SOURCES):
        javac(folder / part, "-cp", folder / "library", *(folder / part).rglob("*.java"))
    return folder


def pack(jar, folder, manifest="", extra=None):
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\r\n{manifest}\r\n")
        for path in sorted(folder.rglob("*.class")):
            archive.write(path, path.relative_to(folder))
        for name, data in (extra or {}).items():
            archive.writestr(name, data)
    return jar


def check(carafe, *arguments):
    """Runs a job, compares it with `java`, waits for the builder, and returns what `carafe why` says of the run."""
    expected, result = stock_java(*arguments), carafe.warm(*arguments)
    assert (result.returncode, result.stdout) == (expected.returncode, expected.stdout)
    assert result.stderr.splitlines()[:2] == expected.stderr.splitlines()[:2]
    return carafe.json("why")


def missed(why):
    return why["classes_loaded"] - why["classes_cached"]


def warm_up(carafe, *arguments):
    check(carafe, *arguments)
    assert missed(check(carafe, *arguments)) == 0


@pytest.mark.sanitized
@pytest.mark.parametrize("through_manifest", [False, True])
def test_editing_a_program_keeps_its_library_cached_and_compiled(warm_carafe, classes, tmp_path, through_manifest):
    manifest = "Main-Class: Main\r\nClass-Path: lib%20dir/../lib\r\n rary.jar\r\n"
    (tmp_path / "lib dir").mkdir()
    library = pack(tmp_path / "library.jar", classes / "library", "Implementation-Version: 4.2\r\n")
    program = pack(tmp_path / "program.jar", classes / "one", manifest)
    arguments = ["-jar", program] if through_manifest else ["-cp", f"{program}:{library}", "Main"]
    warm_up(warm_carafe, *arguments)
    pack(program, classes / "two", manifest)
    why = check(warm_carafe, *arguments)
    assert missed(why) <= 2 and why["methods_interpreted"] < LIBRARY_CLASSES


def test_a_class_path_for_one_run_gets_no_layer_if_it_can_borrow_one(carafe, classes, tmp_path):
    pack(tmp_path / "library.jar", classes / "library")
    pack(tmp_path / "program.jar", classes / "two")
    (tmp_path / "nothing").mkdir()

    def layers_after(name):
        manifest = f"Main-Class: Main\r\nClass-Path: program.jar library.jar\r\nName-Of-Run: {name}\r\n"
        check(carafe, "-jar", pack(tmp_path / f"{name}.jar", tmp_path / "nothing", manifest))
        return len(list(carafe.cache.rglob("*.layer")))

    assert [layers_after(name) for name in ("first", "first", "second", "third", "third")] == [2, 2, 2, 2, 3]


def test_new_program_borrows_a_library_and_then_gets_its_own_layer(carafe, classes, tmp_path):
    library = pack(tmp_path / "library.jar", classes / "library")
    warm_up(carafe, "-cp", f"{classes / 'one'}:{library}", "Main")
    copy = shutil.copy(library, tmp_path / "copy.jar")
    arguments = ["-cp", f"{classes / 'two'}:{copy}", "Main"]
    first, second = check(carafe, *arguments), check(carafe, *arguments)
    assert missed(first) <= 2 and first["methods_interpreted"] < LIBRARY_CLASSES
    assert missed(second) == 0 and second["methods_interpreted"] < LIBRARY_CLASSES


def test_borrower_that_shadows_a_library_class_gets_its_own(warm_carafe, classes, tmp_path):
    library = pack(tmp_path / "library.jar", classes / "library")
    warm_up(warm_carafe, "-cp", f"{classes / 'one'}:{library}", "Main")
    warm_up(warm_carafe, "-cp", f"{classes / 'two'}:{classes / 'shadow'}:{library}", "Main")


def test_warm_serves_a_first_run_and_those_after_it(carafe, classes, tmp_path):
    jars = [pack(tmp_path / f"{name}.jar", classes / name) for name in ("one", "library")]
    warming = run([carafe.programs / "carafe", "warm", *jars], env=carafe.env)
    assert (warming.returncode, warming.stdout, warming.stderr) == (0, "", "")
    for _ in range(2):
        why = check(carafe, "-cp", ":".join(map(str, jars)), "Main")
        assert missed(why) == 0 and why["methods_interpreted"] < LIBRARY_CLASSES


@pytest.mark.parametrize("content, message", [(None, "cannot be read"), (b"text", "is not a jar")])
def test_warm_names_a_bad_jar(carafe, tmp_path, content, message):
    if content:
        (tmp_path / "bad.jar").write_bytes(content)
    result = run([carafe.programs / "carafe", "warm", tmp_path / "bad.jar"], env=carafe.env)
    assert (result.returncode, result.stderr) == (1, f"carafe: {tmp_path / 'bad.jar'} {message}\n")


def test_changed_hierarchy_fails_verification_of_an_unchanged_class(warm_carafe, classes, tmp_path):
    folder = shutil.copytree(classes / "family", tmp_path / "family")
    warm_up(warm_carafe, "-cp", folder, "Family")
    shutil.copy(classes / "orphan/Derived.class", folder)
    check(warm_carafe, "-cp", folder, "Family")
    check(warm_carafe, "-cp", folder, "Family")


def test_deleted_class_is_missed(warm_carafe, classes, tmp_path):
    folder = shutil.copytree(classes / "library", tmp_path / "library")
    arguments = ["-cp", f"{classes / 'two'}:{folder}", "Main"]
    warm_up(warm_carafe, *arguments)
    (folder / "lib/Part9.class").unlink()
    check(warm_carafe, *arguments)


@pytest.mark.sanitized
def test_class_injected_at_run_time_wins_over_the_cached_one(warm_carafe, classes, tmp_path):
    library = pack(tmp_path / "library.jar", classes / "library")
    arguments = ["-cp", f"{classes / 'injector'}:{library}", "lib.Injector"]
    warm_up(warm_carafe, *arguments)
    for extra in ([classes / "shadow/lib/Part7.class"],) * 2 + ([],):
        check(warm_carafe, *arguments, *extra)


def test_multi_release_and_indexed_jars_are_cached_as_java_reads_them(warm_carafe, classes, tmp_path):
    versioned = {f"META-INF/versions/{release}/lib/Part7.class": data for release, data in
                 ((11, (classes / "shadow/lib/Part7.class").read_bytes()), (21, b"too new"))}
    library = pack(tmp_path / "library.jar", classes / "library", "Multi-Release: true\r\n", versioned)
    index = {"META-INF/INDEX.LIST": "JarIndex-Version: 1.0\n\nprogram.jar\nMain.class\n\n"}
    program = pack(tmp_path / "program.jar", classes / "two", extra=index)
    warm_up(warm_carafe, "-cp", f"{program}:{library}", "Main")
    check(warm_carafe, "-Djdk.util.jar.enableMultiRelease=false", "-cp", f"{program}:{library}", "Main")


def test_boot_heap_keeps_no_iteration_order(warm_carafe, classes):
    warm_carafe.warm("-cp", classes / "salt", "Salt")
    assert len({warm_carafe.run("-cp", classes / "salt", "Salt").stdout for _ in range(12)}) > 1


def test_module_warnings_are_printed_by_every_run(warm_carafe, classes):
    options = ["--add-opens=java.base/no.such=ALL-UNNAMED", "--add-modules=jdk.incubator.vector"]
    warm_up(warm_carafe, *options, "-cp", f"{classes / 'two'}:{classes / 'library'}", "Main")


def test_default_locale_belongs_to_one_run(warm_carafe, classes):
    warm_up(warm_carafe, "-cp", classes / "locale", "Title")
    check(warm_carafe, "-Duser.language=tr", "-Duser.country=TR", "-cp", classes / "locale", "Title")


@pytest.mark.sanitized
def test_module_path_is_cached_until_its_jars_change(warm_carafe, classes, tmp_path):
    (tmp_path / "mods").mkdir()
    library = pack(tmp_path / "mods/lib.jar", classes / "library")
    pack(tmp_path / "mods/app.jar", classes / "modular")
    arguments = ["-p", tmp_path / "mods", "--add-modules=lib", "-m", "app/app.Main"]
    warm_up(warm_carafe, *arguments)
    shadow = (classes / "shadow/lib/Part7.class").read_bytes()
    pack(library, classes / "library", "Multi-Release: true\r\n", {"META-INF/versions/9/lib/Part7.class": shadow})
    warm_up(warm_carafe, *arguments)
    library.unlink()
    assert warm_carafe.run(*arguments).returncode == 1

"""The launcher reads a command line as `java` does, and refuses bad input with java's words and exit status."""

import contextlib
import shutil
import signal
import subprocess

import pytest

from harness import ENVIRONMENT, javac, make_jar, stock_java

SOURCES = {
    "Show.java": """
        public class Show {
            public static void main(String[] arguments) {
                for (String argument : arguments) System.out.println("<" + argument + ">");
                for (String name : new String[] {"java.class.path", "sun.java.command", "a", "b"})
                    System.out.println(System.getProperty(name));
                System.out.println(Show.class.desiredAssertionStatus());
            }
        }""",
    "NoMain.java": "public class NoMain {}",
    "NotStatic.java": "public class NotStatic { public void main(String[] arguments) {} }",
    "Heir.java": "public class Heir extends Show {}",
    "Throws.java": "public class Throws { public static void main(String[] arguments) { throw new Error(); } }",
    "BadStart.java": "public class BadStart extends Show { static int zero, value = 1 / zero; }",
    "Exits.java": "public class Exits { public static void main(String[] arguments) { System.exit(42); } }",
    "Sum.java": "public class Sum extends Show { static int sum(int a) { return a + 12345; } }",
    "Machine.java": """
        public class Machine {
            public static void main(String[] arguments) {
                Runtime runtime = Runtime.getRuntime();
                System.out.println(runtime.availableProcessors() + " " + runtime.maxMemory() / (1 << 20));
                var weak = new java.lang.ref.WeakReference<>(new Object());
                System.gc();
                System.out.println(weak.get() == null);
                try {
                    System.out.println(new long[1 << 28].length);
                } catch (OutOfMemoryError error) {
                    System.out.println("survived");
                }
            }
        }""",
    "Waits.java": """
        public class Waits {
            public static void main(String[] arguments) throws Exception {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                synchronized (Waits.class) {
                    System.out.println("ready");
                    System.in.read();
                }
            }
        }""",
}

FILES = {
    "plain.args": b"-cp classes\r\n-Da=1 # a comment\r\n# -Db=2\r\nShow one\r\n",
    "quoted.args": b'''-cp "caf\xc3\xa9 folder" '-Da=x # y' -Db="t\\tu\\\n    v\\\\"w Show "" "open\n@plain.args''',
    "options.args": b"-Da=file",
    "text.jar": b"This is not a zip file, though it is long enough to be one.",
    "empty.jar": b"",
    "module/module-info.java": b"module demo {}",
    "module/demo/Main.java": b"""package demo; public class Main {
        public static void main(String[] arguments) { System.out.println(Main.class.getModule()); } }""",
}


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("launcher")
    for name, contents in ({name: text.encode() for name, text in SOURCES.items()} | FILES).items():
        write(folder / name, contents)
    classes = folder / "classes"
    javac(classes, *(folder / name for name in SOURCES))
    javac(folder / "modules/demo", *(folder / "module").rglob("*.java"))
    shutil.copytree(classes, folder / "café folder")

    (folder / "lib").mkdir()
    make_jar(folder / "lib/no-manifest.jar", classes)
    write(classes / "META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\n")
    make_jar(folder / "no-main.jar", classes)
    write(classes / "META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\nMain-Class: Show\n")
    make_jar(folder / "app.jar", classes)
    write(folder / "truncated.jar", (folder / "app.jar").read_bytes()[:-30])

    show, add = (classes / "Show.class").read_bytes(), (classes / "Sum.class").read_bytes()
    write(folder / "cut/Show.class", show[:100])
    write(folder / "magic/Show.class", b"JAVA" + show[4:])
    write(folder / "future/Show.class", show[:7] + b"\x63" + show[8:])
    write(folder / "renamed/Other.class", show)
    write(folder / "unverifiable/Sum.class", add.replace(b"\x11\x30\x39\x60", b"\x11\x30\x39\x62"))  # iadd to fadd
    return folder


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def both(carafe, folder, arguments, env=None):
    arguments = [word.replace("~", " ") for word in arguments.split()]
    return (outcome(carafe.run("-Xshare:off", *arguments, cwd=folder, env=env)),
            outcome(stock_java(*arguments, cwd=folder, env=env)))


# A tilde stands for a space within a word.
@pytest.mark.parametrize("arguments", [
    "-cp classes Show one two~words -Da=3 @plain.args",
    "--class-path=missing:classes -Da -Db=1 -Db=x=é -ea Show é",
    "-classpath café~folder -ea -da:Show Heir",
    "-cp lib/*:nowhere/* -ea:... Show",
    "-esa -cp classes Show",
    "-cp classes -jar app.jar one",
    "-p modules -m demo/demo.Main",
    "--module-path=modules --describe-module demo",
    "-Xbootclasspath/a:classes Show",
    "-Xms8m -Xmx64M -Xss512k -server -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp classes Show",
    "-XX:+NoSuchFlag -XX:+IgnoreUnrecognizedVMOptions -cp classes Show",
    "-XX:+UseG1GC -XX:MaxRAM=1g -XX:MaxRAMPercentage=62.5 -XX:ActiveProcessorCount=7 -cp classes Machine",
    "-XX:+UseG1GC -XX:MaxRAM=200m -XX:MinRAMPercentage=32 -XX:+DisableExplicitGC -cp classes Machine",
    "-XX:+UseG1GC -Xmx64m -XX:+ExitOnOutOfMemoryError -cp classes Machine",
    "-XX:MaxRAMPercentage=half Show",
    "--dry-run -cp classes Throws",
    "@plain.args two",
    "@quoted.args",
    "-cp classes Exits",
    "-cp classes Throws",
    "-cp classes BadStart",
    "-cp classes Missing",
    "-cp classes NoMain",
    "-cp classes NotStatic",
    "-cp cut Show",
    "-cp magic Show",
    "-cp renamed Other",
    "-cp truncated.jar Show",
    "-jar missing.jar",
    "-jar truncated.jar",
    "-jar text.jar",
    "-jar empty.jar",
    "-jar no-main.jar",
    "-m missing/Main",
    "@missing.args",
    "--no-such-option Show",
    "-XX:+NoSuchFlag Show",
    "-XX:UseSerialGC Show",
    "-Xmx1q Show",
    "-Xss100k Show",
    "-fullversion",
    "--list-modules",
    "-Xms64m -Xmx32m Show",
    "--source 17 -jar app.jar",
])
def test_same_as_java(carafe, folder, arguments):
    ours, theirs = both(carafe, folder, arguments)
    assert ours == theirs


# The rest of these messages is particular to the VM.
@pytest.mark.parametrize("arguments, lines", [
    ("-cp unverifiable:classes Sum", 2),
    ("-cp future Show", 2),
    ("-version", 2),
    ("-cp", 1),
    ("-help", 5),
    ("", 5),
])
def test_starts_as_java_does(carafe, folder, arguments, lines):
    ours, theirs = both(carafe, folder, arguments)
    assert ours[:2] == theirs[:2]
    assert ours[2].splitlines()[:lines] == theirs[2].splitlines()[:lines]


@pytest.mark.parametrize("env", [
    {"CLASSPATH": "lib/*"},
    {"JDK_JAVA_OPTIONS": "-cp 'café folder' @options.args"},
    {"JDK_JAVA_OPTIONS": "-jar app.jar"},
    {"JDK_JAVA_OPTIONS": "Show"},
    {"JDK_JAVA_OPTIONS": "-Da='open"},
    {"CLASSPATH": "classes", "JAVA_TOOL_OPTIONS": '-Da="x y" -Db=early'},
    {"CLASSPATH": "classes", "_JAVA_OPTIONS": "-Db=late"},
], ids=str)
def test_environment_counts_as_for_java(carafe, folder, env):
    ours, theirs = both(carafe, folder, "-Db=given Show", env)
    assert ours == theirs


def test_source_file_is_compiled_and_run(carafe, folder):
    ours, theirs = both(carafe, folder, "Show.java one")
    assert ours == theirs


def test_module_options_cannot_be_given_as_properties(carafe, folder):
    result = carafe.run("-Xshare:off", "-Djdk.module.addmods.0=missing", "-cp", "classes", "Exits", cwd=folder)
    assert result.returncode == 42 and "ignoring -Djdk.module.addmods.0" in result.stderr


def test_identity_of_the_vm_cannot_be_given_as_a_property(carafe):
    result = carafe.run("-Xshare:off", "-Djava.vm.name=Other", "-Djava.vm.info=given", "-version")
    assert "Carafe 64-Bit Server VM" in result.stderr and "given" in result.stderr


def test_native_agent_is_refused_by_name(carafe):
    result = carafe.run("-agentlib:jdwp", "Show")
    assert result.returncode == 1 and "does not support native agents or debuggers: -agentlib:jdwp" in result.stderr


def test_jdk_that_is_named_must_be_one(carafe, folder):
    result = carafe.run("-version", env={"CARAFE_JDK": folder})
    assert result.returncode == 1 and "not a JDK 17" in result.stderr
    assert carafe.run("-Xshare:off", "-version", env={"JAVA_HOME": folder}).returncode == 0


@contextlib.contextmanager
def signalled(carafe, folder, number, disposition=signal.SIG_DFL):
    """A job that has inherited `disposition` for a signal and then been sent it. It ends when its input does."""
    command = [carafe.programs / "carafe", "run", "-Xshare:off", "-cp", folder / "classes", "Waits"]
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(number, disposition)) as job:
        assert job.stdout.readline() == "ready\n"
        job.send_signal(number)
        yield job


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_signal_runs_hooks(carafe, folder, number):
    with signalled(carafe, folder, number) as job:
        assert (job.wait(timeout=30), job.stdout.read()) == (128 + number, "hook\n")


def test_hangup_is_ignored_under_nohup(carafe, folder):
    with signalled(carafe, folder, signal.SIGHUP, signal.SIG_IGN) as job:
        job.stdin.close()
        assert (job.wait(timeout=30), job.stdout.read()) == (0, "hook\n")


def test_quit_prints_threads_and_the_job_goes_on(carafe, folder):
    with signalled(carafe, folder, signal.SIGQUIT) as job:
        assert any(line.startswith("\tat Waits.main(Waits.java:") for line in job.stdout)
        assert job.stdout.readline().startswith("\t- locked <")
        job.stdin.close()
        assert job.wait(timeout=30) == 0

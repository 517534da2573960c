"""What all tests share: running programs with a time limit, the stock JDK, and a Carafe with a private cache."""

import copy
import json
import os
import subprocess
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
JDK = Path(os.environ.get("CARAFE_JDK", "/usr/lib/jvm/java-17-openjdk-amd64"))
TIME_LIMIT_S = 120
QUICK_START = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]

# Without the settings that would make either JVM print or behave differently from one machine to the next.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH", "JAVA_HOME")
} | {"LC_ALL": "C.UTF-8"}


def run(command, env=None, **options):
    """Runs `command` to its end and captures its output. `env` adds to the environment; a value of None removes."""
    environment = {name: str(value) for name, value in (ENVIRONMENT | (env or {})).items() if value is not None}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("timeout", TIME_LIMIT_S)
    return subprocess.run(list(map(str, command)), env=environment, capture_output=True, encoding="utf-8",
                          errors="backslashreplace", **options)


def succeed(command, **options):
    """Returns the output of a command that must exit with 0."""
    result = run(command, **options)
    assert result.returncode == 0, f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}"
    return result.stdout


def stock_java(*arguments, **options):
    return run([JDK / "bin/java", *arguments], **options)


def javac(output, *arguments):
    succeed([JDK / "bin/javac", *(f"-J{flag}" for flag in QUICK_START), "-encoding", "UTF-8", "-d", output, *arguments])


def make_jar(jar, folder):
    """Packs the files below `folder`."""
    with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                archive.write(path, path.relative_to(folder))


def eventually(condition, what):
    """Waits until `condition()` is true, and returns its value."""
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline, f"never happened: {what}"
        time.sleep(0.01)
    return value


def processes_in(folder):
    """The ids of the live processes whose working folder is at or below `folder`, as a daemon's and builder's is."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append(int(process.name))
        except OSError:
            pass  # Gone meanwhile, or not ours.
    return found


class Carafe:
    """The programs in `programs`, with a cache and so a daemon of their own. Leaving a `with` block stops it."""

    def __init__(self, programs, cache):
        self.programs = programs
        self.cache = cache

    @property
    def env(self):
        return {"CARAFE_DIR": self.cache}

    def at(self, cache):
        """The same programs with another cache."""
        other = copy.copy(self)
        other.cache = cache
        return other

    def run(self, *arguments, env=None, **options):
        """`carafe run ARGUMENTS`."""
        return run([self.programs / "carafe", "run", *arguments], env=self.env | (env or {}), **options)

    def tool(self, *arguments, env=None, **options):
        """Any other command."""
        return run([self.programs / "carafe-tool", *arguments], env=self.env | (env or {}), **options)

    def do(self, *arguments):
        """The output of a command that must succeed."""
        return succeed([self.programs / "carafe-tool", *arguments], env=self.env, timeout=600)

    def json(self, *arguments):
        return json.loads(self.do(*arguments, "--json"))

    def warm(self, *arguments, **options):
        """Runs a job and waits for what it gave the daemon to build."""
        result = self.run(*arguments, **options)
        self.do("wait")
        return result

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.cache.exists():
            self.do("stop")
            assert not processes_in(self.cache), "a daemon or builder outlived `carafe stop`"

"""Compares the output and exit status of each program here with the stock JVM's, in every tier and stress mode.

One program in one mode:  pytest-3 tests/java -k Hello-int

Comment lines in a program adjust how it is run:

    // flags: -Xmx32m -ea          for both JVMs
    // carafe-flags: -XX:+VerifyHeap
    // javac-flags: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
    // stress-gc: 5000             allocations between collections in the gc mode
    // memory: 5000                the same in the lowpause mode, which without --thorough needs this line
    // stress-deopt: 100           runtime calls between deoptimizations in the deopt mode
"""

import fcntl
import hashlib
import json
import re
import shlex
import tempfile
from pathlib import Path

import pytest

from harness import JDK, ROOT, javac, make_jar, stock_java

SOURCES = sorted(Path(__file__).parent.glob("*.java"))
COMPILED = ROOT / "build/java-programs"
EAGER = "-XX:CompileThreshold=20"
UNSHARED_MODES = {
    "int": ["-Xint"],
    "mixed": [EAGER, "-XX:+VerifyIR"],
    "comp": ["-Xcomp"],
    "gc": [EAGER, "-XX:StressGC={stress-gc}"],
    "deopt": [EAGER, "-XX:StressDeopt={stress-deopt}"],
}
# Each collector under the heap checker. Under the second, System.gc runs a concurrent cycle and StressGC many.
CHECKED_MODES = {
    "serial": ["-XX:+UseSerialGC"],
    "lowpause": ["-XX:+UseG1GC", "-XX:+ExplicitGCInvokesConcurrent", "-XX:ParallelGCThreads=3"],
}
DEFAULTS = {"memory": "20000", "flags": "", "carafe-flags": "", "javac-flags": "",
            "stress-gc": "50", "stress-deopt": "10"}


class Program:
    """A test program as a jar, with the stock JVM's result. Both are kept until the source or the JDK changes."""

    def __init__(self, source):
        text = source.read_text()
        self.settings = DEFAULTS | dict(re.findall(rf"^// ({'|'.join(DEFAULTS)}): (.*)$", text, re.M))
        digest = hashlib.sha256((text + (JDK / "release").read_text()).encode()).hexdigest()[:16]
        jar = COMPILED / f"{source.stem}-{digest}.jar"
        self.arguments = [*self._words("flags"), "-cp", jar, source.stem]
        COMPILED.mkdir(parents=True, exist_ok=True)
        with open(jar.with_suffix(".json"), "a+") as record:
            fcntl.flock(record, fcntl.LOCK_EX)  # Against the other workers of this test run.
            record.seek(0)
            self.expected = json.loads(record.read() or self._prepare(source, jar, record))

    def _words(self, setting):
        return shlex.split(self.settings[setting])

    def _prepare(self, source, jar, record):
        with tempfile.TemporaryDirectory() as classes, tempfile.TemporaryDirectory() as cwd:
            javac(classes, *self._words("javac-flags"), source)
            make_jar(jar, Path(classes))
            result = stock_java(*self.arguments, cwd=cwd)
        assert result.stdout, f"the program printed nothing on the stock JVM:\n{result.stderr}"
        expected = json.dumps({"stdout": result.stdout, "status": result.returncode})
        record.write(expected)
        return expected

    def check(self, launch, flags, scratch):
        flags = [flag.format_map(self.settings) for flag in flags] + self._words("carafe-flags")
        result = launch(*flags, *self.arguments, cwd=tempfile.mkdtemp(dir=scratch))
        print(shlex.join(result.args), result.stderr[-4000:], sep="\n")  # Shown only on failure.
        assert result.stdout == self.expected["stdout"]
        assert result.returncode == self.expected["status"]


def cases(is_thorough):
    for source in SOURCES:
        is_about_memory = "\n// memory: " in "\n" + source.read_text()
        for mode in [*UNSHARED_MODES, "shared", *(CHECKED_MODES if is_thorough else ["lowpause"] * is_about_memory)]:
            marks = [pytest.mark.sanitized] if mode in ("mixed", "lowpause") else []
            yield pytest.param(source, mode, id=f"{source.stem}-{mode}", marks=marks)


def pytest_generate_tests(metafunc):
    metafunc.parametrize("source, mode", cases(metafunc.config.getoption("thorough")))


def test_program(source, mode, request, tmp_path):
    program = Program(source)
    if mode == "shared":
        carafe = request.getfixturevalue("warm_carafe")
        program.check(carafe.warm, [], tmp_path)  # Cold: on the JDK layer alone.
        program.check(carafe.run, ["-Xshare:on"], tmp_path)
        program.check(carafe.run, ["-Xshare:on", *UNSHARED_MODES["gc"], *UNSHARED_MODES["deopt"]], tmp_path)
    elif mode in CHECKED_MODES:
        carafe = request.getfixturevalue("warm_carafe")
        flags = ["-Xshare:on", EAGER, "-XX:+VerifyHeap", *CHECKED_MODES[mode]]
        program.check(carafe.run, flags, tmp_path)
        program.check(carafe.run, [*flags, "-XX:StressGC={memory}"], tmp_path)
    else:
        program.check(request.getfixturevalue("carafe").run, ["-Xshare:off", *UNSHARED_MODES[mode]], tmp_path)

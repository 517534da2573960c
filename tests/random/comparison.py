"""Compiles random programs, and compares what they print on Carafe, in each mode, with the stock JVM."""

import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from harness import QUICK_START, Carafe, javac, make_jar, stock_java

# -Xbatch compiles at the same moment in every run, so that a difference can be reproduced.
EAGER = ["-Xbatch", "-XX:CompileThreshold=25", "-XX:+VerifyIR"]
# Long enough for the compiler to trust the profile: to peel loops, and to rule out the classes that it has not seen.
PATIENT = ["-Xbatch", "-XX:CompileThreshold=120", "-XX:+VerifyIR"]
MODES = {
    "int": ["-Xshare:off", "-Xint"],
    "mixed": ["-Xshare:off", *EAGER],
    "patient": ["-Xshare:off", *PATIENT],
    "comp": ["-Xshare:off", "-Xcomp", "-XX:+VerifyIR"],
    "gc": ["-Xshare:off", *EAGER, "-XX:StressGC=97"],
    "deopt": ["-Xshare:off", *PATIENT, "-XX:StressDeopt=13"],
    "shared": ["-Xshare:on"],
    "shared-stress": ["-Xshare:on", *EAGER, "-XX:StressGC=97", "-XX:StressDeopt=13"],
}
TIME_LIMIT_S = 60

# For the stock JVM, whose compilers and fused bytecodes lose some exceptions' messages.
PLAINLY = ["-Xint", "-XX:-RewriteFrequentPairs"]


@dataclass
class Difference:
    command: str
    expected: str  # The first line that differs.
    found: str
    stderr: str = ""

    def __str__(self) -> str:
        return f"{self.command}\n  expected: {self.expected}\n  found:    {self.found}\n{self.stderr[-1500:]}"


class Batch:
    """Programs by the names of their classes, compiled in one run of javac. Their files stay in `folder`."""

    def __init__(self, folder: Path, sources: Mapping[str, str]) -> None:
        folder.mkdir(parents=True)
        files = [folder / f"{name}.java" for name in sources]
        for file in files:
            file.write_text(sources[file.stem])
        javac(folder / "classes", "-nowarn", Path(__file__).with_name("Support.java"), *files)
        self.jar = folder / "programs.jar"
        make_jar(self.jar, folder / "classes")
        self.outputs: dict[str, str] = {}
        self.warmed: set[str] = set()

    def expected(self, name: str) -> str:
        if name not in self.outputs:
            result = stock_java(*QUICK_START, *PLAINLY, "-cp", self.jar, name)
            assert result.returncode == 0 and result.stdout, f"{name} fails on the stock JVM:\n{result.stderr}"
            self.outputs[name] = result.stdout
        return self.outputs[name]

    def difference(self, carafe: Carafe, name: str, mode: str) -> Difference | None:
        expected = self.expected(name).splitlines() + ["exit status 0"]
        arguments = ["-cp", str(self.jar), name]
        try:
            if "-Xshare:on" in MODES[mode] and name not in self.warmed:
                carafe.warm(*arguments, timeout=TIME_LIMIT_S)
                self.warmed.add(name)
            result = carafe.run(*MODES[mode], *arguments, timeout=TIME_LIMIT_S)
        except subprocess.TimeoutExpired as expired:
            return Difference(shlex.join(expired.cmd), "an end", "none")
        found = result.stdout.splitlines() + [f"exit status {result.returncode}"]
        for lines in zip_longest(expected, found, fillvalue=""):
            if lines[0] != lines[1]:
                return Difference(shlex.join(result.args), *lines, result.stderr)
        return None

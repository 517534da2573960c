"""Each pass of the compiler has a program here, whose methods show where it does its work and where it must not.

A program starts with the pass's name in -XX:PrintIR. Each case is a method `static long name(int n)`, which Cases.java
calls until it is compiled. The comments above it count the nodes that match a pattern, before and after the pass:

    // NEW: 1 -> 0
    // LOAD in loops: 3 -> 1
    // CALL: -> 0              for translation, which has no before
"""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import QUICK_START, ROOT, Carafe, javac, stock_java

HERE = Path(__file__).parent
COUNT = re.compile(r"// (.+?)( in loops)?: (?:(\d+) )?-> (\d+)\n")
CASE = re.compile(rf"((?: *{COUNT.pattern})+) *static (?:synchronized )?long (?P<name>\w+)\(int n\)")


@dataclass
class Case:
    program: str
    step: str
    method: str
    counts: list[tuple[str, str, str, str]]

    @property
    def changes(self):
        return any(before != after for _, _, before, after in self.counts)


def cases_in(source):
    text = source.read_text()
    step = re.match(r"// pass: (.*)\n", text)
    return [Case(source.stem, step[1], case["name"], COUNT.findall(case[1])) for case in CASE.finditer(text)]


CASES = [case for source in sorted(HERE.glob("*.java")) for case in cases_in(source)]
PROGRAMS = sorted({case.program for case in CASES})


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("passes")
    javac(folder, *HERE.glob("*.java"))
    return folder


@pytest.fixture(scope="module")
def result(build, classes):
    with Carafe(build / "bin", classes / "cache") as carafe:
        return carafe.run("-Xshare:off", "-Xbatch", "-XX:+VerifyIR", "-XX:PrintIR=[A-Z]*.*", "-cp", classes, "Cases",
                          *PROGRAMS)


@pytest.fixture(scope="module")
def graphs(result):
    """For each case, the graph after each step of its last compilation."""
    found = {}
    for method, step, graph in re.findall(r'^== (\S+)\(I\)J after "(.*)"\n((?:[B ].*\n)*)', result.stderr, re.M):
        found.setdefault(method, {})[step] = graph
    return found


def count(graph, pattern, only_in_loops):
    blocks = [block for block in re.split(r"^(?=B\d)", graph, flags=re.M) if "loop" in block.partition("\n")[0]]
    return len(re.findall(rf"^  v\d+ +(?:[a-z]\w\w )?(?:{pattern})(?!\w)", "".join(blocks) if only_in_loops else graph,
                          re.M))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.program}.{case.method}")
def test_pass_leaves_the_nodes_that_the_case_expects(graphs, case):
    steps = graphs[f"{case.program}.{case.method}"]
    before, after = list(steps.values())[list(steps).index(case.step) - 1], steps[case.step]
    found = [(pattern, where, expected and str(count(before, pattern, where)), str(count(after, pattern, where)))
             for pattern, where, expected, _ in case.counts]
    assert found == case.counts, f"before:\n{before}after:\n{after}"


def test_cases_compute_what_they_do_on_the_stock_jvm(result, classes):
    expected = stock_java(*QUICK_START, "-cp", classes, "Cases", *PROGRAMS).stdout
    assert (result.returncode, result.stdout) == (0, expected)


@pytest.mark.parametrize("step", re.findall(r'\{"(.+)", pass_', (ROOT / "shared/compiler/pipeline.c").read_text()))
def test_every_pass_has_a_case_that_it_takes_and_one_that_it_declines(step):
    assert {case.changes for case in CASES if case.step == step} == {True, False}

"""What the commands print."""

import os
import re

import pytest

pytestmark = pytest.mark.sanitized


def test_status(warm_mocked):
    warm_mocked.job("app=A")
    status = warm_mocked.json("status")
    assert status["cache_bytes"] == 200 * 1024 + len("a")
    assert (status["apps"], status["classes"], status["runs"], status["hit_rate"]) == (1, 2, 2, 0.495)
    assert status["jdks"][0]["home"] == str(warm_mocked.jdk)
    assert f"running, pid {status['pid']}" in warm_mocked.do("status")
    warm_mocked.do("stop")
    assert warm_mocked.json("status") == status | {"pid": None}


def test_classes(warm_mocked):
    assert warm_mocked.json("classes", "*.A") == [{
        "name": "mock.A", "loader": "app", "source": "/nowhere", "verified": True, "methods": 3,
        "compiled_methods": 2, "layer": "A"}]
    assert warm_mocked.json("classes", "other.*") == []
    assert warm_mocked.do("classes").splitlines() == [
        "NAME      LOADER  VERIFIED  METHODS  COMPILED  LAYER  SOURCE",
        "mock.A    app     yes             3         2  A      /nowhere",
        "mock.JDK  app     yes             3         2  JDK    jrt:/java.base",
    ]


def test_classes_of_all_layers_are_merged(warm_mocked):
    for app in "ZCMB":
        warm_mocked.settle(f"app={app}", "hints=a")

    def layers(*options):
        return " ".join(row["layer"] for row in warm_mocked.json("classes", *options))

    assert layers() == layers("--sort", "methods") == "A B C JDK M Z"
    assert layers("--sort", "source", "--limit", "5") == layers("--filter", "/no[w]her?") == "A B C M Z"
    assert layers("mock.[B-D]", "--filter", "*C") == layers("--app", "C") == "C"


def test_why_tells_of_the_last_run_or_the_named_one(warm_mocked):
    warm_mocked.job("app=A")
    warm_mocked.job("app=/opt/b.jar")
    for operand, cached in [([], 0), (["A"], 99), (["b.jar"], 0)]:
        run = warm_mocked.json("why", *operand)
        assert (run["classes_loaded"], run["classes_cached"]) == (100, cached)
    text = warm_mocked.do("why")
    assert "1 class missed: not in a layer\n    mock.Missed\n" in text and "1.50 ms" in text and "not built yet" in text


def test_odd_names_stay_harmless(mocked):
    mocked.settle("app=" + os.fsdecode(b"\xff\x1b[2J'"), "hints=a")
    assert mocked.json("apps")[0]["name"] == "?\x1b[2J'"
    assert "\x1b" not in mocked.do("apps") + mocked.do("why") + mocked.do("classes")


def test_evict_and_clean(warm_mocked):
    warm_mocked.settle("app=B", "hints=b")
    warm_mocked.do("evict", "A")
    assert [app["name"] for app in warm_mocked.json("apps")] == ["B"]
    assert warm_mocked.job("app=A") == "USED ABSENT sent"
    warm_mocked.do("stop")
    assert warm_mocked.json("clean") == {"freed_bytes": 200 * 1024 + len("b")}
    assert warm_mocked.json("status")["cache_bytes"] == 0
    assert warm_mocked.json("classes") == []


def test_verify_drops_only_the_damaged(warm_mocked):
    assert warm_mocked.json("verify") == {"checked": 2, "damaged": []}
    warm_mocked.layer("A").write_text("damaged")
    assert warm_mocked.json("verify") == {"checked": 2, "damaged": [{"name": "A"}]}
    assert warm_mocked.job("app=A") == "USED ABSENT sent"


@pytest.mark.parametrize("arguments, status, message", [
    ([], 2, "Usage"),
    (["stauts"], 2, "`stauts` is not a command; did you mean `carafe status`?"),
    (["frobnicate"], 2, "see `carafe --help`"),
    (["-version"], 2, "after `carafe run`"),
    (["apps", "--sort", "colour"], 2, "--sort takes one of: key runs"),
    (["apps", "--limit", "0"], 2, "needs a number"),
    (["apps", "--limit"], 2, "needs N"),
    (["class", "Nope"], 1, "no class `Nope`"),
    (["class", "Nope", "--show", "all"], 2, "--show takes"),
    (["strings", "--app", "Nope"], 1, "no application `Nope`"),
    (["stack", "me"], 2, "not a process id"),
    (["heap", "2147483647"], 1, "no process 2147483647"),
    (["status", "--jsn"], 2, "does not take `--jsn`; did you mean `--json`?"),
    (["status", "now"], 2, "does not take `now`"),
    (["evict"], 2, "needs APP"),
    (["evict", "Nope"], 1, "no application `Nope`"),
    (["why", "Nope"], 1, "no application `Nope`"),
    (["why"], 1, "no run"),
])
def test_errors(mocked, arguments, status, message):
    result = mocked.tool(*arguments)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


def test_help(mocked):
    assert "classes [GLOB]" in mocked.do("--help")
    assert mocked.do("why", "--help").startswith("Usage: carafe why")
    commands = re.findall(r"^  ([a-z]+) ", mocked.do("--help"), re.M)
    pages = [mocked.do("--help"), *(mocked.do("help", command) for command in commands)]
    assert len(pages) > 15 and max(len(line) for page in pages for line in page.splitlines()) <= 80

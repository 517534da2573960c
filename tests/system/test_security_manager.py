"""A layer that was built from runs without a security manager changes nothing that one is asked."""

from pathlib import Path

import pytest

from harness import javac, make_jar, stock_java

SOURCES = Path(__file__).parent / "guarded"
EXPORT = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"
WAYS = ["literal", "field", "new", "array", "test", "lambda", "reference", "unexported", "zip", "cold", "hot"]


def every_way(*classes):
    return " ".join(f"{name}.{way}" for name in classes for way in WAYS)


# Uses and Sibling share a jar, and so a protection domain. Stranger has another.
STEPS = {
    "loaded before": f"Uses.load manager {every_way('Uses')}",
    "loaded after": f"manager {every_way('Uses')}",
    "compiled before": "Uses.cold manager Uses.hot",
    "resolved before": "Uses.field Uses.new Uses.unexported manager Uses.field Uses.literal Uses.hot Uses.array "
                       "Uses.unexported Uses.test",
    "resolved by others": "Stranger.load Sibling.load Uses.field manager Sibling.field Stranger.field Sibling.new",
    "rules of its own": "own-rules Uses.zip Uses.field",
}


@pytest.fixture(scope="module", params=["class path", "own loader"])
def sandbox(request, warm_carafe, tmp_path_factory):
    """The start of a command line whose layer has all of the program's code."""
    folder = tmp_path_factory.mktemp("guarded")
    for name in ["Uses", "Sibling", "Stranger"]:
        (folder / f"{name}.java").write_text((SOURCES / "Uses.java").read_text().replace("Uses", name))
    javac(folder / "classes", EXPORT, SOURCES / "Sandbox.java", *folder.glob("*.java"))
    for jar, classes in [("sandbox", "Sandbox*"), ("stranger", "Stranger*"), ("uses", "*")]:
        (folder / jar).mkdir()
        for file in (folder / "classes").glob(classes):
            file.rename(folder / jar / file.name)
        make_jar(folder / f"{jar}.jar", folder / jar)
    main, users = folder / "sandbox.jar", f"{folder}/uses.jar:{folder}/stranger.jar"
    on_path = request.param == "class path"
    command = [EXPORT, "-cp", *([f"{main}:{users}", "Sandbox"] if on_path else [main, "Sandbox", f"plugin={users}"])]
    for _ in range(2):
        warm_carafe.warm(*command, *every_way("Uses", "Sibling", "Stranger").split())
    return command


@pytest.mark.parametrize("steps", STEPS.values(), ids=STEPS)
def test_package_access_is_checked_as_by_java(warm_carafe, sandbox, steps):
    arguments = [*sandbox, *steps.split()]
    expected = stock_java(*arguments).stdout
    assert "SecurityException" in expected
    for flags in [[], ["-Xint"], ["-Xbatch", "-XX:CompileThreshold=20"], ["-Xshare:off"]]:
        assert warm_carafe.warm(*flags, *arguments).stdout == expected, flags
        assert "-Xshare:off" in flags or warm_carafe.json("why", "Sandbox")["app_layer"] == "used"

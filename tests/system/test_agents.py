"""-javaagent, compared with the stock JVM."""

import zipfile

import pytest

from harness import ROOT, javac, stock_java


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agents") / "with space"
    folder.mkdir()
    (folder / "Helper.java").write_text("public class Helper {}")
    javac(folder, folder / "Helper.java", *(ROOT / "tests/system/agents").glob("*.java"))
    premain = "Premain-Class: Agent\r\nCan-Retransform-Classes: true\r\n"
    for name, manifest, members in [("agent", premain, "Agent*"), ("subject", "", "Subject*"), ("helper", "", "Helper"),
                                    ("booting", premain + "Boot-Class-Path: none.jar helper.jar\r\n", "Agent*")]:
        with zipfile.ZipFile(folder / f"{name}.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\r\n{manifest}\r\n")
            for path in folder.glob(f"{members}.class"):
                jar.write(path, path.name)
    return folder


def command(agents):
    return [*(f"-javaagent:{agent}" for agent in agents), "-cp", "subject.jar", "Subject"]


@pytest.mark.parametrize("flags", [pytest.param([], marks=pytest.mark.sanitized), ["-XX:StressGC=40"]])
@pytest.mark.parametrize("agents", [
    ["booting.jar=plain,fancy"],
    ["agent.jar=fancy,final,late", "agent.jar=plain,fancy,helper.jar"],
])
def test_agents_transform_classes_in_their_order(warm_carafe, folder, agents, flags):
    expected = stock_java(*command(agents), cwd=folder)
    assert expected.returncode == 0 and " plain jAvA.uTiL.sCaNnEr\n" in expected.stdout
    for _ in range(2):
        result = warm_carafe.warm(*flags, *command(agents), cwd=folder)
        assert (result.returncode, result.stdout, result.stderr) == (0, expected.stdout, "")


@pytest.mark.parametrize("agent", ["none.jar", "subject.jar", "Helper.java=a"])
def test_a_jar_that_is_no_agent_is_refused(warm_carafe, folder, agent):
    expected, result = (launch(*command([agent]), cwd=folder) for launch in (stock_java, warm_carafe.run))
    assert (result.returncode, result.stdout, result.stderr) == (expected.returncode, expected.stdout, expected.stderr)


def test_a_failing_agent_stops_the_job(warm_carafe, folder):
    result = warm_carafe.run(*command(["agent.jar=a,b,fail"]), cwd=folder)
    assert result.returncode == 134 and "IllegalStateException: no" in result.stderr
    assert "processing of -javaagent failed" in result.stdout


def test_retransforming_is_refused_by_name(warm_carafe, folder):
    result = warm_carafe.run(*command(["agent.jar=a,a"]), "retransform", cwd=folder)
    assert result.returncode == 1 and "Carafe cannot redefine or retransform a loaded class" in result.stderr

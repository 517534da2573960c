"""`carafe home` is a JDK whose programs run on Carafe, as do the JVMs that they start."""

import os
import shutil
from pathlib import Path

import pytest

from harness import JDK, Carafe, javac, make_jar, run, succeed

WHERE = """
    import java.nio.file.*;
    public class Where {
        public static void main(String[] arguments) throws Exception {
            String home = System.getProperty("java.home");
            boolean hotSpot = Files.readString(Path.of("/proc/self/maps")).contains("libjvm.so");
            System.out.println(home + " " + System.getProperty("sun.boot.library.path") + " " + hotSpot);
            if (arguments.length == 0) return;
            ProcessBuilder child = new ProcessBuilder(home + "/bin/java", "-cp", arguments[0], "Where");
            child.environment().keySet().removeIf(name -> !name.equals("CARAFE_DIR"));
            System.exit(child.inheritIO().start().waitFor());
        }
    }"""


def where(home, jdk=JDK):
    return f"{home} {jdk}/lib false\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "Where.java").write_text(WHERE)
    (folder / "User.java").write_text("class User extends Where {}")
    (folder / "lib").mkdir()
    javac(folder / "classes", folder / "Where.java")
    make_jar(folder / "lib/where.jar", folder / "classes")
    return folder


@pytest.fixture
def home(warm_carafe):
    return Path(warm_carafe.do("home").strip())


@pytest.fixture
def other_jdk(tmp_path):
    jdk = tmp_path / "other jdk"
    jdk.mkdir()
    for entry in JDK.iterdir():
        (jdk / entry.name).symlink_to(entry)
    return jdk


def test_home_has_the_jdk_programs_and_no_hotspot(warm_carafe, home):
    assert warm_carafe.json("home") == {"home": str(home), "jdk": str(JDK)}
    assert sorted(os.listdir(home / "bin")) == sorted(os.listdir(JDK / "bin"))
    for program in (home / "bin").iterdir():
        assert program.resolve() == home / "bin/java"
    assert (home / "bin/java").read_bytes() == (warm_carafe.programs / "carafe").read_bytes()
    assert not list(home.glob("lib/*/libjvm.so"))


@pytest.mark.parametrize("flag", ["-Xshare:on", "-Xshare:off"])
def test_children_run_on_carafe(warm_carafe, home, folder, flag):
    arguments = [flag, "-cp", folder / "classes", "Where", folder / "classes"]
    assert warm_carafe.run(*arguments).stdout == 2 * where(home)
    assert warm_carafe.run(*arguments, env={"JAVA_HOME": home}).stdout == 2 * where(home)
    assert succeed([home / "bin/java", *arguments], env=warm_carafe.env) == 2 * where(home)


def test_link_by_another_name_is_java(warm_carafe, home, folder, tmp_path):
    (tmp_path / "java17").symlink_to(home / "bin/java")
    assert succeed([tmp_path / "java17", "-cp", folder / "classes", "Where"], env=warm_carafe.env) == where(home)


@pytest.mark.parametrize("command, env", [
    ("javac -cp lib/* -d out User.java", {}),
    ("javac -d out User.java", {"CLASSPATH": "lib/*"}),
    ("javac -d out User.java", {}),
    ("javac -version", {"JDK_JAVA_OPTIONS": "-misspelt"}),
    ("javac -J-Duser.language=ja -J-Xss2m -misspelt", {}),
    ("javac -J -version", {}),
    ("javac -J-misspelt", {}),
    ("javac @missing", {}),
    ("jar tf lib/where.jar", {}),
    ("javap --class-path=lib/* Where", {}),
    ("jdeps -s lib/where.jar", {}),
    ("serialver java.util.ArrayList", {}),
    ("keytool -list -keystore missing", {}),
])
def test_tool_acts_as_the_stock_one(warm_carafe, home, folder, command, env):
    name, *arguments = command.split()
    env = warm_carafe.env | env
    ours, stock = (run([root / "bin" / name, *arguments], env=env, cwd=folder) for root in (home, JDK))
    assert (ours.returncode, ours.stdout, ours.stderr) == (stock.returncode, stock.stdout, stock.stderr)


def test_jshell_works_without_a_debugger(warm_carafe, home, tmp_path):
    command = [home / "bin/jshell", f"-J-Djava.util.prefs.userRoot={tmp_path}", "--no-startup", "-"]
    assert succeed(command, env=warm_carafe.env, input="System.out.println(6 * 7)") == "42\n"


def test_other_jdk_gets_a_home_that_survives_cleaning(carafe, home, folder, other_jdk):
    arguments = ["-cp", folder / "classes", "Where", folder / "classes"]
    output = carafe.run(*arguments, env={"JAVA_HOME": other_jdk}).stdout
    other_home = Path(carafe.tool("home", env={"CARAFE_JDK": other_jdk}).stdout.strip())
    assert other_home.is_relative_to(carafe.cache) and output == 2 * where(other_home, other_jdk)
    carafe.do("clean")
    assert succeed([other_home / "bin/java", *arguments], env=carafe.env | {"JAVA_HOME": home}) == output
    assert carafe.run(*arguments, env={"JAVA_HOME": other_home}).stdout == output


def test_jobs_run_where_no_home_can_be_made(carafe, folder, other_jdk):
    arguments = ["-cp", folder / "classes", "Where"]
    env = {"CARAFE_JDK": other_jdk}
    assert carafe.run("-Xshare:off", *arguments, env=env).stdout == where(other_jdk, other_jdk)
    assert not carafe.cache.exists()
    env["CARAFE_DIR"] = folder / "Where.java/cache"
    assert carafe.run(*arguments, env=env).stdout == where(other_jdk, other_jdk)
    result = carafe.tool("home", env=env)
    assert result.returncode == 1 and "cannot make a home" in result.stderr


def test_programs_copied_without_their_home_make_one(build, folder, tmp_path):
    with Carafe(shutil.copytree(build / "bin", tmp_path / "bin"), tmp_path / "cache") as carafe:
        output = carafe.run("-cp", folder / "classes", "Where", folder / "classes").stdout
        assert output == 2 * where(carafe.do("home").strip())


def test_ant_script_and_its_forks(warm_carafe, home, folder, tmp_path):
    (tmp_path / "build.xml").write_text(f"""
        <project default="all"><target name="all">
            <javac srcdir="{folder}" destdir="." fork="true" includeantruntime="false">
                <compilerarg value="-J-showversion"/>
            </javac>
            <java classname="User" classpath="." fork="true" failonerror="true"/>
            <java classname="User" classpath="." failonerror="true"/>
        </target></project>""")
    output = succeed(["ant"], env=warm_carafe.env | {"JAVA_HOME": home}, cwd=tmp_path)
    assert "[javac] Carafe" in output and output.count(where(home)) == 2

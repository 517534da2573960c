"""The build under test, installed and packaged; and the daemon as systemd runs it."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import ENVIRONMENT, JDK, ROOT, eventually, run, succeed
from users import NOBODY

PLAIN_USER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@pytest.fixture(scope="module")
def public():
    """A folder outside the checkout that every user may read."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture(scope="module")
def prefix(build, public):
    succeed(["cmake", "--install", build, "--prefix", public / "any prefix"], umask=0o022)
    return public / "any prefix"


def check_warm_javac(prefix, public):
    home = Path(tempfile.mkdtemp(dir=public))
    shutil.copy(ROOT / "examples/Words.java", home)
    os.chown(home, PLAIN_USER.get("user", -1), -1)
    options = {"env": {"HOME": home, "CARAFE_DIR": None, "XDG_CACHE_HOME": None}, "cwd": home, **PLAIN_USER}
    carafe = prefix / "bin/carafe"
    try:
        jdk = Path(succeed([carafe, "home"], **options).strip())
        assert jdk == prefix / "lib/carafe/jdk"
        for _ in range(2):
            succeed([carafe, "wait"], **options)
            succeed([jdk / "bin/javac", "Words.java"], **options)
        why = succeed([carafe, "why", "--json"], **options)
        assert re.search('"app_layer": *"used"', why) and (home / "Words.class").exists(), why[:1000]
    finally:
        succeed([carafe, "stop"], **options)


def test_installed_javac_runs_warm_for_a_plain_user(prefix, public):
    check_warm_javac(prefix, public)


@needs("dpkg-shlibdeps")
def test_package_names_its_dependencies_and_works(build, public):
    succeed(["cpack", "--config", build / "CPackConfig.cmake", "-B", public / "package"], umask=0o022)
    (package,) = (public / "package").glob("carafe_*.deb")
    depends = {entry.split()[0] for entry in succeed(["dpkg-deb", "--field", package, "Depends"]).split(",")}
    assert depends == {"openjdk-17-jre-headless", "libc6", "libcapstone4", "libjansson4", "libsqlite3-0", "libuv1",
                       "libzip4", "zlib1g"}
    assert int(succeed(["dpkg-deb", "--field", package, "Installed-Size"])) << 10 < (JDK / "lib/modules").stat().st_size
    succeed(["dpkg-deb", "--extract", package, public / "root"])
    unit = public / "root/usr/lib/systemd/user/carafe.service"
    assert 'ExecStart="/usr/lib/carafe/bin/carafed"' in unit.read_text()
    check_warm_javac(public / "root/usr", public)


def test_scripts_install_packages_through_sudo_or_say_what_root_must_do(public):
    path = public / "path"  # Without dpkg-query, so that every package counts as missing.
    path.mkdir()
    for program in ["dirname", "realpath"]:
        (path / program).symlink_to(shutil.which(program))
    script = shutil.copy(ROOT / "scripts/setup.bash", path)
    command = [shutil.which("bash"), "-c", 'source "$0"; install_missing extra', script]
    result = run(command, env={"PATH": path}, **PLAIN_USER)
    assert result.returncode == 1 and re.match("As root, run: apt-get install cmake .* extra$", result.stderr)
    (path / "sudo").write_text('#!/bin/sh\necho "$@" >&2\n')
    (path / "sudo").chmod(0o755)
    assert re.match("apt-get -qq update\n.* install .* extra$", run(command, env={"PATH": path}, **PLAIN_USER).stderr)


@needs("groff")
def test_manuals_are_well_formed_and_name_every_command(prefix):
    for page in ["carafe.1", "carafed.1"]:
        assert run(["groff", "-man", "-ww", "-z", prefix / "share/man/man1" / page]).stderr == ""
    commands = re.findall(r"^  ([a-z]+)", succeed([prefix / "bin/carafe", "--help"]), re.M)
    assert set(commands) <= set(re.findall(r"^\.BI? (\w+)", (prefix / "share/man/man1/carafe.1").read_text(), re.M))


def test_bash_completes_commands_and_applications(prefix, warm_mocked):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _carafe "$1"; echo "${COMPREPLY[@]}"'
    command = ["bash", "-c", script, prefix / "share/bash-completion/completions/carafe", prefix / "bin/carafe"]
    assert succeed([*command, "ver"]) == "verify\n"
    assert succeed([*command, "evict", ""], env=warm_mocked.env) == "A\n"
    assert "--json" in succeed([*command, "apps", "--"]).split()


@needs("systemd-analyze")
@pytest.mark.parametrize("scope, unit", [("user", "carafe.socket"), ("user", "carafe.service"),
                                         ("system", "carafe@ci.service")])
def test_unit_is_valid(prefix, tmp_path, scope, unit):
    result = run(["systemd-analyze", f"--{scope}", "--man=no", "verify", prefix / "lib/systemd" / scope / unit],
                 env={"XDG_RUNTIME_DIR": tmp_path})
    assert result.returncode == 0 and "carafe" not in result.stderr + result.stdout, result.stderr


@needs("systemd-socket-activate")
def test_socket_activation(prefix, mocked):
    unit = (prefix / "lib/systemd/user/carafe.socket").read_text()
    path = Path(re.search("^ListenSequentialPacket=(.*)", unit, re.M)[1].replace("%C/carafe", str(mocked.cache)))
    assert path.parent == mocked.folder()
    with subprocess.Popen(["systemd-socket-activate", "--seqpacket", "-l", path, "-E", f"CARAFE_DIR={mocked.cache}",
                           "-E", "CARAFE_IDLE_SECONDS=1", mocked.programs / "carafed", "--service"],
                          stderr=subprocess.PIPE) as service:
        try:
            assert service.stderr.readline().startswith(b"Listening")
            mocked.settle("app=A", "hints=a")
            assert mocked.job("app=A") == "USED USED sent" and mocked.pid() == service.pid
            assert service.wait(20) == 0 and path.is_socket()
        finally:
            service.kill()


def test_service_takes_over_from_a_daemon_that_a_job_started(warm_mocked):
    command = [warm_mocked.programs / "carafed", "--service"]
    with subprocess.Popen(command, env=ENVIRONMENT | warm_mocked.env) as service:
        try:
            eventually(lambda: warm_mocked.pid() == service.pid, "the service answers")
            assert warm_mocked.job("app=A") == "USED USED sent"
        finally:
            service.terminate()
    assert service.returncode == 0

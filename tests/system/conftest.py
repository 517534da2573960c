"""The real daemon and tool between a mock job and a mock builder."""

import shutil
import socket
from pathlib import Path

import pytest

from harness import Carafe, eventually, javac, make_jar, succeed


class MockedCarafe(Carafe):
    def __init__(self, build, scratch):
        super().__init__(scratch / "bin", scratch / "cache")
        self.jdk = scratch / "jdk"
        (self.jdk / "lib").mkdir(parents=True)
        (self.jdk / "lib/modules").write_text("classes")
        self.programs.mkdir()
        for source, name in [("bin/carafed", "carafed"), ("bin/carafe-tool", "carafe-tool"),
                             ("tests/mock_job", "mock_job"), ("tests/mock_builder", "carafe-builder")]:
            shutil.copy(build / source, self.programs / name)

    def job_command(self, *settings):
        return [self.programs / "mock_job", self.jdk, *settings]

    def job(self, *settings, env=None, **options):
        """Returns what mock_job.c prints, such as "USED ABSENT sent"."""
        return succeed(self.job_command(*settings), env=self.env | (env or {}), **options).strip()

    def settle(self, *settings, **options):
        output = self.job(*settings, **options)
        self.do("wait")
        return output

    def builds(self):
        """What the builder was run for so far."""
        journal = self.jdk / "builds"
        return journal.read_text().splitlines() if journal.exists() else []

    def start_hanging_build(self, *settings, **options):
        count = len(self.builds())
        (self.jdk / "hang").touch()
        self.job(*settings, **options)
        eventually(lambda: len(self.builds()) > count, "a build starts")

    def resume_builds(self):
        (self.jdk / "hang").unlink()

    def pid(self):
        return self.json("status")["pid"]

    def problems(self):
        return "\n".join(entry["problem"] for entry in self.json("status")["problems"])

    def folder(self):
        return Path(self.json("status")["folder"])

    def layer(self, app):
        key = next(entry["key"] for entry in self.json("apps") if entry["name"] == app)
        return self.folder() / f"{key}.layer"

    def jdk_layer(self):
        apps = {entry["key"] for entry in self.json("apps")}
        return next(path for path in self.folder().glob("*.layer") if path.stem not in apps)

    def connect(self):
        connection = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        connection.connect(str(next(self.cache.glob("*/socket"))))
        return connection

    def __exit__(self, *_):
        super().__exit__()
        for log in self.cache.glob("*/daemon.log*"):
            text = log.read_text(errors="replace")
            assert "Sanitizer" not in text and "runtime error" not in text, text


@pytest.fixture
def mocked(build, tmp_path_factory):
    """With an empty cache, at a path that is short enough for a socket's address."""
    with MockedCarafe(build, tmp_path_factory.mktemp("m")) as instance:
        yield instance


@pytest.fixture
def warm_mocked(mocked):
    """With the layers of the JDK and of the application A built."""
    mocked.settle("app=A", "hints=a")
    return mocked


@pytest.fixture(scope="session")
def host_jar(tmp_path_factory):
    """The programs in the folder `host`."""
    folder = tmp_path_factory.mktemp("host")
    javac(folder / "classes", *(Path(__file__).parent / "host").glob("*.java"))
    make_jar(folder / "host.jar", folder / "classes")
    return folder / "host.jar"

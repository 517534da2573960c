"""Jobs, 16 at a time, while everything around them fails: 240 of them, or 10,000 with --thorough."""

import collections
import contextlib
import os
import random
import re
import signal
import statistics
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from harness import processes_in
from test_pitfalls import PARTS, install, versions  # noqa: F401 (a fixture)

AT_ONCE = 16


class Soak:
    def __init__(self, carafe, classes, host_jar, folder):
        self.carafe, self.classes, self.chance = carafe, classes, random.Random(5)
        self.events, self.stopped = collections.Counter(), []
        self.applications = {folder / f"app{number}": {} for number in range(4)}
        for application in self.applications:
            application.mkdir()
            for part in PARTS:
                self.rebuild(application, part)
        self.fixed = [(arguments, carafe.warm(*arguments).stdout) for arguments in [
            ["-cp", host_jar, "Shapes"], ["-Xint", "-cp", host_jar, "Shapes"], ["-cp", host_jar, "Machine", "library"]]]
        # Room for these two applications and about as much again, so that the six evict each other.
        status = carafe.json("status")
        self.limit = 2 * status["cache_bytes"] - status["jdks"][0]["bytes"]
        self.env = {"CARAFE_CACHE_MAX": self.limit}
        carafe.do("stop")

    def entry(self, application, part):
        return application / (part if application.name == "app0" else f"{part}.jar")

    def rebuild(self, application, part):
        self.applications[application][part] = self.chance.choice("12")
        install(self.entry(application, part), self.classes, part, self.applications[application][part])

    def choose_job(self):
        if self.chance.random() < 0.3:
            return self.chance.choice(self.fixed)
        application, parts = self.chance.choice(list(self.applications.items()))
        class_path = ":".join(str(self.entry(application, part)) for part in PARTS)
        return ["-cp", class_path, "First"], "{First}{Last}{Middle}{Last}\n".format(**parts)

    def check(self, arguments, expected):
        result = self.carafe.run(*arguments, env=self.env, timeout=60)
        assert (result.stdout, result.stderr, result.returncode) == (expected, "", 0), arguments

    def send(self, pid, number):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)

    def strike(self, spared):
        for pid in processes_in(self.carafe.cache):
            number = self.chance.choice([signal.SIGSTOP, signal.SIGKILL, *4 * [None]])
            if number and (pid, number) != (spared, signal.SIGKILL):
                self.events[number.name] += 1
                self.stopped += [pid]
                self.send(pid, number)

    def resume(self):
        for pid in set(self.stopped) & set(processes_in(self.carafe.cache)):
            self.send(pid, signal.SIGCONT)
        for starts in self.carafe.cache.glob("*/starts"):
            starts.write_text("")  # Or after so many deaths, jobs would leave the daemon be for a minute.
        self.stopped = []

    def damage(self):
        files = sorted(path for path in self.carafe.cache.glob("*/*.*") if not path.name.startswith("new."))
        path, how = self.chance.choice(files), self.chance.choice(["remove", "truncate", "overwrite"])
        self.events[how] += 1
        with contextlib.suppress(FileNotFoundError):
            if how == "remove" or path.is_symlink():
                return path.unlink()
            with path.open("r+b") as file:
                file.seek(self.chance.randrange(path.stat().st_size + 1))
                file.truncate() if how == "truncate" else file.write(self.chance.randbytes(4096))

    def round(self, pool, spared=None):
        jobs = [pool.submit(self.check, *self.choose_job()) for _ in range(AT_ONCE)]
        self.strike(spared)
        wait(jobs)
        for job in jobs:
            job.result()
        if self.chance.random() < 0.5:
            self.resume()
        if self.chance.random() < 0.1:
            self.resume()
            self.carafe.tool("wait", env=self.env)
        if self.chance.random() < 0.3:
            self.events["rebuild"] += 1
            self.rebuild(self.chance.choice(list(self.applications)), self.chance.choice(list(PARTS)))
        if self.chance.random() < 0.2:
            self.damage()

    def footprint(self, pid):
        """The daemon's own KiB and its descriptors, at rest."""
        self.resume()
        self.carafe.do("wait")
        kibibytes = int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        return kibibytes, len(os.listdir(f"/proc/{pid}/fd"))

    def median_seconds(self):
        times = []
        for _ in range(15):
            start = time.monotonic()
            self.check(*self.fixed[0])
            times.append(time.monotonic() - start)
        return statistics.median(times)


def test_soak(pytestconfig, carafe, versions, host_jar, tmp_path):  # noqa: F811
    rounds = (10000 if pytestconfig.getoption("thorough") else 240) // AT_ONCE
    soak = Soak(carafe, versions, host_jar, tmp_path)
    with ThreadPoolExecutor(AT_ONCE) as pool, contextlib.ExitStack() as cleanup:
        cleanup.callback(soak.resume)
        for _ in range(rounds - rounds // 5 * 2):
            soak.round(pool)
        soak.resume()
        carafe.tool("verify", env=soak.env)
        daemon, footprints = carafe.json("status")["pid"], []
        for _ in range(2):
            for _ in range(rounds // 5):
                soak.round(pool, spared=daemon)
            footprints.append(soak.footprint(daemon))
        usual = soak.median_seconds()
        soak.stopped.append(daemon)
        soak.send(daemon, signal.SIGSTOP)
        hung = soak.median_seconds()
    log = "".join(path.read_text(errors="replace") for path in carafe.cache.glob("*/daemon.log*"))
    soak.events.update(re.findall("built the layer|least recently used|missing or damaged|started as", log))
    print(dict(soak.events), footprints, f"{usual * 1000:.1f} ms a job, {hung * 1000:.1f} with the daemon hung")
    (memory_before, files_before), (memory_after, files_after) = footprints
    assert memory_after <= memory_before + 2048 and files_after <= files_before + 1  # SQLite's cache and journal.
    assert hung < usual + 0.1

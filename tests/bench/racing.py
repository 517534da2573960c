"""Measures one job on Carafe and on the stock JVMs. `race` describes the method."""

import argparse
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from jobs import Job, Run, find_jdk

WARMING_RUNS = 3
LEAN = ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable"]
C1_ONLY = "-XX:TieredStopAtLevel=1"


class WrongResult(Exception):
    pass


def trained_peers(job: Job, jdk17: Path) -> dict[str, list[str]]:
    """The stock JVM as installed, and the fastest set-ups that an expert would give it."""
    java17 = str(jdk17 / "bin/java")
    peers = {"17": [java17]}
    caches = [("17cds", java17, "-XX:ArchiveClassesAtExit=", "-XX:SharedArchiveFile=")]
    if jdk25 := find_jdk(25):
        caches.append(("25aot", str(jdk25 / "bin/java"), "-XX:AOTCacheOutput=", "-XX:AOTCache="))
    for name, java, write, read in caches:
        cache = f"{job.dir}.{name}"
        job.run([java, *LEAN, write + cache])
        tuned = [java, *LEAN] + ([read + cache] if os.path.exists(cache) else [])
        if job.run(tuned).status == job.spec.get("exit", 0):
            peers |= {name: tuned, name + "+c1": [*tuned, C1_ONLY]}
    return peers


@contextmanager
def warm_carafe(job: Job, options: argparse.Namespace, reference: Run) -> Iterator[tuple[list[str], Run]]:
    """Yields the command that runs `job` on a warm private cache, and the job's first run."""
    os.environ["CARAFE_DIR"] = str(job.dir.parents[1] / "carafe") if options.mode == "check" else f"{job.dir}.carafe"
    java = [options.carafe, "run", *options.flag]

    def settle() -> None:
        if subprocess.run([options.carafe, "wait"], stdout=subprocess.DEVNULL, timeout=900).returncode:
            raise WrongResult("`carafe wait` failed")

    try:
        subprocess.run([options.carafe, "run", "-version"], capture_output=True, timeout=300)
        runs = []
        for number in range(1, WARMING_RUNS + 1):
            settle()
            runs.append(checked(job.run(java), reference, f"run {number}"))
        settle()
        yield java, runs[0]
    finally:
        subprocess.run([options.carafe, "stop"], capture_output=True, timeout=60)


def checked(run: Run, reference: Run, when: str) -> Run:
    if difference := run.differs_from(reference):
        raise WrongResult(f"{when}: {difference}")
    return run


def check(job: Job, options: argparse.Namespace, reference: Run) -> dict[str, float]:
    with warm_carafe(job, options, reference) as (java, _):
        checked(job.run(java), reference, "warm run")
    print(f"{job.name:18} same")
    return {}


def time_job(job: Job, options: argparse.Namespace, reference: Run) -> dict[str, float]:
    peers = trained_peers(job, options.jdk)
    with warm_carafe(job, options, reference) as (java, first):
        runs: dict[str, list[Run]] = {name: [] for name in [*peers, "warm"]}
        for _ in range(options.runs):
            for name, command in peers.items():
                runs[name].append(job.run(command))
            runs["warm"].append(checked(job.run(java), reference, "warm run"))
    wall = {name: median(r.wall_ms for r in series) for name, series in runs.items()}
    cpu = {name: median(r.cpu_ms for r in series) for name, series in runs.items()}
    ratios = {
        "best/warm": min(wall[p] for p in peers) / wall["warm"],
        "17/warm": wall["17"] / wall["warm"],
        "17/first": wall["17"] / first.wall_ms,
        "cpu best/warm": min(cpu[p] for p in peers) / cpu["warm"],
    }
    print(f"{job.name:18} ms: {show(wall | {'first': first.wall_ms}, 1)} | {show(ratios, 2)}")
    return ratios | {"17": wall["17"], "best": min(wall[p] for p in peers), "warm": wall["warm"]}


def crowd(job: Job, options: argparse.Namespace, reference: Run) -> dict[str, float]:
    """Needs a job that prints a line `ready` and then reads its stdin to the end."""
    peers = trained_peers(job, options.jdk)
    with warm_carafe(job, options, reference) as (java, _):
        commands = {name: command + job.args for name, command in (peers | {"warm": java}).items()}
        memory = {name: mebibytes_per_job(command, 32) for name, command in commands.items()}
        rate = {name: jobs_per_second(command, 100, 4) for name, command in commands.items()}
    print(f"{job.name:18} MiB per job (PSS): {show(memory, 1)}\n{'':18} jobs per second: {show(rate, 1)}")
    return {
        "memory best/warm": min(memory[p] for p in peers) / memory["warm"],
        "rate warm/best": rate["warm"] / max(rate[p] for p in peers),
    }


def mebibytes_per_job(command: list[str], count: int) -> float:
    alive = []
    try:
        for _ in range(count):
            alive.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            if b"ready\n" not in (alive[-1].stdout or []):
                raise WrongResult("a job ended before it was ready")
        rollups = "".join(Path(f"/proc/{p.pid}/smaps_rollup").read_text() for p in alive)
        return sum(map(int, re.findall(r"^Pss: +(\d+)", rollups, re.M))) / 1024 / count
    finally:
        for process in alive:
            process.communicate()


def jobs_per_second(command: list[str], count: int, at_once: int) -> float:
    start = time.perf_counter()
    spawner = ["xargs", "-P", str(at_once), "-I", "\x01", *command]
    if subprocess.run(spawner, input=b"x\n" * count, stdout=subprocess.DEVNULL).returncode:
        raise WrongResult("a job failed in the crowd")
    return count / (time.perf_counter() - start)


def show(figures: dict[str, float], digits: int) -> str:
    return "  ".join(f"{name}={value:.{digits}f}" for name, value in figures.items())

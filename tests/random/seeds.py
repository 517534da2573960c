#!/usr/bin/env python3
"""Runs the random programs of any range of seeds, and reports where Carafe differs from the stock JVM.

    tests/random/seeds.py check 100 200 --modes mixed comp
    tests/random/seeds.py reduce 137 mixed > Seed137.java
    tests/random/seeds.py show 137
"""

import argparse
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from comparison import MODES, Batch  # noqa: E402
from generator.program import generate  # noqa: E402
from harness import ROOT, Carafe  # noqa: E402
from reduction import reduce  # noqa: E402

BATCH_SIZE = 20


def check_batch(programs: Path, seeds: range, modes: list[str], folder: Path) -> int:
    """Returns how many runs differed. If any did, its layers stay in `folder`: they may never come out the same."""
    sources = {f"Seed{seed}": generate(seed).source(f"Seed{seed}") for seed in seeds}
    batch = Batch(folder, sources)
    differences = 0
    with Carafe(programs, folder / "cache") as carafe:
        for name, mode in product(sources, modes):
            if difference := batch.difference(carafe, name, mode):
                print(f"{name} {mode}: {difference}", flush=True)
                differences += 1
    if not differences:
        shutil.rmtree(carafe.cache, ignore_errors=True)
    return differences


def check(programs: Path, seeds: range, modes: list[str], folder: Path) -> int:
    batches = [seeds[start:start + BATCH_SIZE] for start in range(0, len(seeds), BATCH_SIZE)]
    differences = sum(check_batch(programs, batch, modes, folder / str(batch.start)) for batch in batches)
    print(f"{len(seeds)} seeds in {len(modes)} modes: {differences} differences")
    return differences


def reduced_source(carafe: Carafe, seed: int, mode: str, folder: Path) -> str:
    def differs(batch: Batch, name: str) -> bool:
        return batch.difference(carafe, name, mode) is not None

    name, program = f"Seed{seed}", generate(seed)
    if not differs(Batch(folder / "whole", {name: program.source(name)}), name):
        sys.exit(f"{name} shows no difference in mode {mode}")
    return program.source(name, reduce(program, differs, folder))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", default=ROOT / "build", type=Path, help="the CMake build folder to test")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the sources and jars")
    commands = parser.add_subparsers(dest="command", required=True)
    checking = commands.add_parser("check", help="compare the seeds from FIRST to LAST")
    checking.add_argument("first", type=int)
    checking.add_argument("last", type=int)
    checking.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    reducing = commands.add_parser("reduce", help="print a program without what its difference does not need")
    reducing.add_argument("seed", type=int)
    reducing.add_argument("mode", choices=MODES)
    commands.add_parser("show", help="print a program; it compiles with Support.java").add_argument("seed", type=int)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    if arguments.command == "show":
        print(generate(arguments.seed).source(f"Seed{arguments.seed}"), end="")
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        programs, folder = arguments.build / "bin", arguments.keep or Path(scratch)
        if arguments.command == "check":
            return 1 if check(programs, range(arguments.first, arguments.last + 1), arguments.modes, folder) else 0
        with Carafe(programs, Path(scratch) / "cache") as carafe:
            print(reduced_source(carafe, arguments.seed, arguments.mode, folder), end="")
        return 0


if __name__ == "__main__":
    sys.exit(main())

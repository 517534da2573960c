"""Removes from a program every statement that a difference does not need."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import count
from pathlib import Path

from comparison import Batch
from generator.model import Statement
from generator.program import Program

STEP = 16  # Candidates for each run of javac.


def reduce(program: Program, differs: Callable[[Batch, str], bool], scratch: Path) -> set[Statement]:
    """Returns the statements to omit. Most can go, so each step tries runs of them and finds the longest that can."""
    omitted: set[Statement] = set()
    needed: set[Statement] = set()
    for step in count():
        candidates = outermost(program.members, omitted, needed)[::-1]  # The tests before their helpers.
        if not candidates:
            break
        lengths = run_lengths(len(candidates))
        names = [f"Without{length}" for length in lengths]
        sources = {name: program.source(name, omitted | set(candidates[:n])) for name, n in zip(names, lengths)}
        batch = Batch(scratch / f"step{step}", sources)
        cured = bisect_left(names, True, key=lambda name: not differs(batch, name))
        removable = lengths[cured - 1] if cured else 0
        omitted.update(candidates[:removable])
        if cured < len(lengths) and lengths[cured] == removable + 1:
            needed.add(candidates[removable])
    return omitted


def run_lengths(limit: int) -> list[int]:
    """Each short one, and ever fewer of the long ones."""
    return sorted({min(limit, n if n < STEP // 2 else n << n - STEP // 2) for n in range(1, STEP)})


def outermost(statement: Statement, omitted: set[Statement], needed: set[Statement]) -> list[Statement]:
    """The statements not yet tried that are inside no other such."""
    found = []
    for part in statement.parts:
        if isinstance(part, Statement) and part not in omitted:
            found += outermost(part, omitted, needed) if part in needed else [part]
    return found

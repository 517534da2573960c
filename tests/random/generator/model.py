"""What programs are made of: types, variables, methods, scopes and statements."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")

# A type is named by one word, so that it can stand in a pattern. An array's is the plural of its element's.
INTEGRAL = ["byte", "short", "char", "int", "long"]
NUMERIC = [*INTEGRAL, "float", "double"]
PRIMITIVE = ["boolean", *NUMERIC]
ELEMENTS = {f"{element}s": element for element in [*PRIMITIVE, "Object", "Base"]} | {"rows": "ints"}
REFERENCE = ["Object", "Base", "Face", "String", "Integer", "Long", "Double", "Pair", "Op", *ELEMENTS]
TYPES = [*PRIMITIVE, *REFERENCE]
LIKELY_TYPES = [*TYPES, *PRIMITIVE, *["int"] * 14, *["long"] * 6, *["double", "Base", "ints"] * 3]


def java_type(kind: str) -> str:
    return java_type(ELEMENTS[kind]) + "[]" if kind in ELEMENTS else kind


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    writable: bool = True
    is_counter: bool = False  # Of a loop, which alone changes it.

    def declaration(self) -> str:
        return f"{java_type(self.kind)} {self.name}"


@dataclass
class Signature:
    """A method, or all that override one another."""

    name: str
    result: str
    parameters: list[Variable]
    receiver: str | None = None  # The type that it is called on, unless it is static.
    cost: int = 0  # Of the dearest body, roughly in operations.

    def declaration(self) -> str:
        return f"{java_type(self.result)} {self.name}({', '.join(p.declaration() for p in self.parameters)})"


@dataclass(frozen=True)
class Scope:
    """Where code is being made. Programs end because loops are bounded and methods call only earlier ones."""

    method: Signature
    budget: int  # For the method's cost.
    variables: tuple[Variable, ...]
    callees: tuple[Signature, ...]
    labels: tuple[str, ...] = ()  # Of the loops around.
    repeats: int = 1  # How often it may run in one call.
    depth: int = 0  # Of statements.
    in_lambda: bool = False
    may_return: bool = True

    def having(self, *variables: Variable) -> Scope:
        return replace(self, variables=self.variables + variables)

    def affords(self, cost: int) -> bool:
        return self.method.cost + cost * self.repeats <= self.budget

    def spend(self, cost: int) -> None:
        self.method.cost += cost * self.repeats


@dataclass(eq=False)
class Statement:
    """Lines of source, with others among them. The program still compiles and ends without any one Statement."""

    parts: Sequence[str | Statement]

    def lines(self, omitted: Set[Statement]) -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, str):
                yield part
            elif part not in omitted:
                yield from part.lines(omitted)


Code = list[str | Statement]


class Dice(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.names = 0
        self.tastes: dict[object, float] = {}

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def fresh_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def weighted(self, options: Sequence[tuple[float, T]]) -> T:
        """Each program shuns some options and favours others, which gives rare pairs a chance to meet."""
        for _, option in options:
            if option not in self.tastes:
                self.tastes[option] = self.choice([0.02, 0.3, 1, 1, 4])
        return self.choices(options, [weight * self.tastes[option] for weight, option in options])[0][1]


@dataclass
class World:
    """The declarations that all of a program's code may use."""

    dice: Dice
    statics: list[Variable] = field(default_factory=list)
    fields: list[Variable] = field(default_factory=list)  # Of Base.
    subclasses: list[str] = field(default_factory=list)  # Those that code may name.
    lazy_classes: list[str] = field(default_factory=list)

"""Fills in patterns, and so makes expressions. Each has exactly the type asked for, and needs no parentheses."""

import re
from dataclasses import replace

from . import literals
from .model import ELEMENTS, Scope, Signature, Variable, World
from .patterns import EXPRESSIONS, SPECIAL

CHOICE = re.compile(r"\{\{(.*?)\}\}")
HOLE = re.compile(r"\$(?:([a-z]+)_)?([A-Za-z]+)(\d?)")
ARRAY_OF = {element: array for array, element in ELEMENTS.items()}
LAMBDA_COST = 30


class Expressions:
    """The expressions of one scope."""

    def __init__(self, world: World, scope: Scope) -> None:
        self.world = world
        self.scope = scope
        self.dice = world.dice

    def fill(self, pattern: str, depth: int = 2) -> str:
        """`pattern`, with expressions nested at most `depth` deep in its holes."""
        bound: dict[str, str] = {}

        def fill_hole(hole: re.Match[str]) -> str:
            if not hole[3] or hole[0] not in bound:
                bound[hole[0]] = self._hole(hole[1], hole[2], depth)
            return bound[hole[0]]

        def choose(choice: re.Match[str]) -> str:
            words: list[str] = choice[1].split()
            return self.dice.choice(words)

        return HOLE.sub(fill_hole, CHOICE.sub(choose, pattern))

    def _hole(self, form: str | None, name: str, depth: int) -> str:
        match form or name:
            case "const": return literals.literal(self.dice, name)
            case "leaf": return self.leaf(name)
            case "local": return self.variable(name, writable=True)
            case "place": return self.place(name, depth, writable=True)
            case "element": return self.fill(f"$leaf_{name}s[" + "{{0 0 1 ($counter&1) ($leaf_int&1)}}]")
            case "field": return self.dice.choice([f.name for f in self.world.fields if f.kind == name and f.writable])
            case "fresh": return self.dice.fresh_name("x")
            case "subclass": return self.dice.choice(self.world.subclasses)
            case "lazy": return self.dice.choice(self.world.lazy_classes)
            case "counter": return self._counter()
            case "lambda": return self._lambda()
        return self.fill(self.dice.weighted(SPECIAL[name]), depth) if name in SPECIAL else self.any(name, depth)

    def any(self, kind: str, depth: int) -> str:
        self.scope.spend(1)
        if depth <= 0 or self.dice.chance(0.2 if kind in literals.KINDS else 0.65):
            return self.leaf(kind)
        if self.dice.chance(0.15):
            return self.place(kind, depth, writable=False)
        call = self.call(kind, depth) if self.dice.chance(0.15) else None
        return call or self.fill(self.dice.weighted(EXPRESSIONS[kind]), depth - 1)

    def leaf(self, kind: str) -> str:
        if kind in literals.KINDS and self.dice.chance(0.15):
            return literals.literal(self.dice, kind)
        return self.variable(kind, writable=False)

    def variable(self, kind: str, writable: bool) -> str:
        """Mostly a local one. There is a static of every type."""
        def suitable(variables: tuple[Variable, ...] | list[Variable]) -> list[Variable]:
            return [v for v in variables if v.kind == kind and (v.writable or not writable)]

        local = suitable(self.scope.variables)
        return self.dice.choice(local if local and self.dice.chance(0.9) else suitable(self.world.statics)).name

    def place(self, kind: str, depth: int, writable: bool) -> str:
        """A variable, a field or an element."""
        fields = [f for f in self.world.fields if f.kind == kind and (f.writable or not writable)]
        style = self.dice.random()
        if style < 0.3 and kind in ARRAY_OF:
            return self.fill(f"${ARRAY_OF[kind]}[$index]", depth - 1)
        if style < 0.55 and fields:
            return f"{self.any('Base', depth - 1)}.{self.dice.choice(fields).name}"
        return self.variable(kind, writable)

    def call(self, kind: str | None, depth: int) -> str | None:
        """Of a method that gives `kind` (or anything), if there is one that the budget allows."""
        if kind == "long" and not self.scope.in_lambda and self.dice.chance(0.3):
            self.scope.spend(LAMBDA_COST)
            return self.fill("$Op.apply($long, $int)", depth - 1)
        callees = [m for m in self.scope.callees if kind in (None, m.result) and self.scope.affords(m.cost)]
        return self.call_of(self.dice.choice(callees), depth) if callees else None

    def call_of(self, callee: Signature, depth: int) -> str:
        self.scope.spend(callee.cost)
        receiver = self.any(callee.receiver, depth - 1) + "." if callee.receiver else ""
        return f"{receiver}{callee.name}({', '.join(self.any(p.kind, depth - 1) for p in callee.parameters)})"

    def _counter(self) -> str:
        counters = [v.name for v in self.scope.variables if v.is_counter and v.kind == "int"]
        return self.dice.choice(counters) if counters else self.fill("($leaf_int & 15)")

    def _lambda(self) -> str:
        """It calls nothing, since it may be stored and then run from anywhere."""
        a, b = Variable(self.dice.fresh_name("a"), "long"), Variable(self.dice.fresh_name("b"), "int")
        captured = tuple(v for v in self.scope.variables if not v.writable and not v.is_counter)
        inside = replace(self.scope, variables=(*captured, a, b), callees=(), in_lambda=True)
        return f"({a.name}, {b.name}) -> {Expressions(self.world, inside).any('long', 2)}"

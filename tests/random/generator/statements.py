"""Statements and method bodies. Every jump is under an `if`, so that javac finds nothing unreachable."""

from collections.abc import Callable
from dataclasses import replace

from . import literals
from .expressions import Expressions
from .loops import INDEXES, LOOPS
from .model import ELEMENTS, LIKELY_TYPES, PRIMITIVE, Code, Scope, Statement, Variable, World
from .patterns import ASSIGNMENTS, CELL_USES, OBJECT_USES, STATEMENTS

MAX_DEPTH = 4
CELL_TYPES = [*PRIMITIVE, "int", "int", "long", "Object", "Integer", "Long"]
CAUGHT = ["ArithmeticException", "IndexOutOfBoundsException", "NullPointerException", "Trouble", "ClassCastException",
          "ArrayStoreException | NegativeArraySizeException", "LinkageError"]


class Statements:
    """The statements of one scope."""

    def __init__(self, world: World, scope: Scope) -> None:
        self.world = world
        self.scope = scope
        self.dice = world.dice
        self.expressions = Expressions(world, scope)

    def fill(self, pattern: str) -> str:
        return self.expressions.fill(pattern, self.dice.choice([1, 2, 2, 3]))

    def block(self, scope: Scope | None = None) -> Code:
        inner = Statements(self.world, replace(scope or self.scope, depth=self.scope.depth + 1))
        return [inner.any() for _ in range(self.dice.choice([1, 1, 2, 2, 3]))]

    def any(self) -> Statement:
        nests = self.scope.depth < MAX_DEPTH and self.scope.affords(20) and self.dice.chance(0.6 / self.scope.depth)
        return Statement(self.dice.weighted(COMPOUND if nests else SIMPLE)(self))

    def assignment(self) -> Code:
        local = self.scope.variables and self.dice.chance(0.6)
        kind = self.dice.choice(self.scope.variables).kind if local else self.dice.choice(LIKELY_TYPES)
        return [self.fill(self.dice.weighted(ASSIGNMENTS[kind]))]

    def from_pattern(self) -> Code:
        return [self.fill(self.dice.weighted(STATEMENTS))]

    def call(self) -> Code:
        call = self.expressions.call(None, 2)
        return [f"h += hash({call});"] if call else self.assignment()

    def jump(self) -> Code:
        if self.scope.labels:
            return [self.fill("if ($boolean) {{break continue}} " + self.dice.choice(self.scope.labels) + ";")]
        if not self.scope.may_return:
            return self.assignment()
        return [self.fill(f"if ($rarely) return {self._result()};")]

    def branch(self) -> Code:
        otherwise = ["} else {", *self.block()] if self.dice.chance(0.5) else []
        return [self.fill("if (${{boolean boolean boolean rarely}}) {"), *self.block(), *otherwise, "}"]

    def switch(self) -> Code:
        count = self.dice.randint(1, 8)
        start = self.dice.choice([0, 0, -2, 2**31 - 8, -(2**31)])
        selector, labels = self.dice.choice([
            (f"($int & 7) + {start}", [str(start + key) for key in sorted(self.dice.sample(range(8), count))]),
            ("$int", [str(key) for key in sorted({literals.integer(self.dice, 32) for _ in range(count)})]),
            ("$String", [f'"{key}"' for key in self.dice.sample(literals.STRINGS, count)]),
            ("Color.ALL[$int & 3]", self.dice.sample(["RED", "GREEN", "BLUE", "GREY"], min(count, 4))),
        ])
        cases = [f"case {label}:" for label in labels] + ["default:"] * self.dice.chance(0.7)
        if self.dice.chance(0.5):
            self.dice.shuffle(cases)
        code: Code = [self.fill(f"switch ({selector}) {{")]
        for case in cases:
            code += [case] if self.dice.chance(0.3) else [case, *self.block(), *["break;"] * self.dice.chance(0.7)]
        return [*code, "}"]

    def loop(self) -> Code:
        affordable = [(weight, loop) for weight, loop in LOOPS if self.scope.affords(loop.trips * 12)]
        if not affordable:
            return self.branch()
        loop = self.dice.weighted(affordable)
        kind = self.dice.choice([*ELEMENTS, *(v.kind for v in self.scope.variables * 4 if v.kind in ELEMENTS)])
        counter = Variable(self.dice.fresh_name("i"), loop.counter, writable=False, is_counter=True)
        label, spare, array = self.dice.fresh_name("loop"), self.dice.fresh_name("n"), self.expressions.leaf(kind)
        inside = replace(self.scope.having(counter), labels=(*self.scope.labels, label),
                         repeats=self.scope.repeats * loop.trips)

        def named(pattern: str, scope: Scope = self.scope) -> str:
            text = Expressions(self.world, scope).fill(pattern, 1)
            return text.replace("@i", counter.name).replace("@n", spare).replace("@a", array)

        body = self.block(inside)
        for _ in range(self.dice.choice([0, 1, 1, 2]) if loop.indexes or self.dice.chance(0.2) else 0):
            index = self.dice.weighted(INDEXES).replace("@i", "@i" if loop.counter == "int" else "(int) @i")
            element = f"{self.dice.choice(['@a', '@a', f'$leaf_{kind}'])}[{index}]"
            access = self.dice.choice([f"h = h * 3 + hash({element});", f"{element} = ${ELEMENTS[kind]};"])
            body.insert(self.dice.choice([0, 0, len(body)]), Statement([named(access, inside)]))
        return [named(loop.before), f"{label}: {named(loop.head)}", *body, named(loop.tail)]

    def attempt(self) -> Code:
        code: Code = ["try {", *self.block()]
        caught = self.dice.sample(CAUGHT, self.dice.randint(0, 2)) + ["RuntimeException"] * self.dice.chance(0.5)
        for types in caught:
            code += [*self._catch(types), *self.block()]
        if not caught or self.dice.chance(0.3):
            code += ["} finally {", *self.block(replace(self.scope, depth=MAX_DEPTH, budget=0))]
        return [*code, "}"]

    def locked(self) -> Code:
        return [self.fill("synchronized (${{Base Base Object ints}}) {"), *self.block(), "}"]

    def declaration(self) -> Code:
        """A variable with a short life, whose slot others will use for other types."""
        variable = self._variable()
        head = self.fill(f"{variable.declaration()} = ${variable.kind};")
        return ["{", head, *self.block(self.scope.having(variable)), "}"]

    def local_object(self) -> Code:
        """An object or a short array whose parts serve as variables. It escapes only now and then, if at all."""
        name, kinds = self.dice.fresh_name("o"), self.dice.choices(CELL_TYPES, k=3)
        is_cell = self.dice.chance(0.7)
        if is_cell:
            head = f"Cell {name} = new Cell(); {name}.inner = new Cell();"
            parts = [Variable(f"{name}{self.dice.choice(['', '', '.inner'])}._{kind}", kind) for kind in kinds]
        else:
            head = f"{kinds[0]}[] {name} = {{${kinds[0]}, $leaf_{kinds[0]}, $leaf_{kinds[0]}}};"
            parts = [Variable(f"{name}[{index}]", kinds[0]) for index in range(3)]
        inside = Statements(self.world, self.scope.having(*parts * 3))

        def uses() -> Code:
            forms = self.dice.choices([OBJECT_USES, *[CELL_USES] * is_cell], k=self.dice.randint(1, 2))
            return [Statement([inside.fill(self.dice.weighted(form)).replace("@o", name)]) for form in forms]

        body = [*inside.block(), *uses(), *inside.block()]
        for _ in range(self.dice.choice([0, 0, 1, 2])):
            body = [f"synchronized ({name}) {{", *body, "}"]
        sums = [f"h = h * 31 + hash({part.name});" for part in parts]
        return ["{", self.fill(head), *body, *sums, *uses(), "}"]

    def body(self, variable_count: int, statement_count: int) -> Code:
        """All that is between a method's braces."""
        variables = [self._variable() for _ in range(variable_count)]
        code: Code = ["long h = 1;", *(f"{v.declaration()} = {self.expressions.leaf(v.kind)};" for v in variables)]
        inner = Statements(self.world, replace(self.scope.having(*variables), depth=1))
        shielded = self.dice.choice([0, 0.5, 0.9])
        for _ in range(statement_count):
            statement = inner.any()
            if self.dice.chance(shielded):
                statement = Statement(["try {", statement, *self._catch("RuntimeException | Error"), "}"])
            code.append(statement)
        for v in inner.scope.variables:
            if v.kind != "Op" and self.dice.chance(0.7):
                code.append(Statement([f"h = h * 31 + hash({v.name});"]))
        if self.scope.may_return:
            return [*code, inner.expressions.fill(f"return {self._result()};", 1)]
        return [*code, "trace += h;"]

    def _variable(self) -> Variable:
        return Variable(self.dice.fresh_name("v"), self.dice.choice(LIKELY_TYPES), writable=self.dice.chance(0.8))

    def _result(self) -> str:
        kind = self.scope.method.result
        return "h + $long" if kind == "long" else f"(trace += h) == 0 ? $leaf_{kind} : ${kind}"

    def _catch(self, types: str) -> list[str]:
        name = self.dice.fresh_name("e")
        return [f"}} catch ({types} {name}) {{", f"h = mix(h, hashThrown({name}));"]


Maker = Callable[[Statements], Code]
SIMPLE: list[tuple[float, Maker]] = [
    (10, Statements.assignment), (6, Statements.from_pattern), (3, Statements.call), (1.5, Statements.jump),
]
COMPOUND: list[tuple[float, Maker]] = [
    (7, Statements.branch), (9, Statements.loop), (2, Statements.switch), (3, Statements.attempt),
    (1, Statements.locked), (2, Statements.declaration), (5, Statements.local_object),
]

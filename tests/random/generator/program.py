"""A whole program: its statics, its classes, its methods, and what Support.java needs to drive them."""

from collections.abc import Set
from dataclasses import dataclass, replace

from .expressions import Expressions
from .model import ELEMENTS, LIKELY_TYPES, PRIMITIVE, TYPES, Code, Dice, Scope, Signature, Statement, Variable, World
from .statements import Statements

TEST_COUNT = 10
SUBCLASS_COUNT = 7
NAMED_SUBCLASS_COUNT = 3  # The others are loaded by name, late.
TEST_BUDGET = 6000
HELPER_BUDGET = 300


@dataclass
class Program:
    members: Statement

    def source(self, name: str, omitted: Set[Statement] = frozenset()) -> str:
        """The text of the class `name`."""
        lines = [f"public class {name} extends Support {{", *self.members.lines(omitted), "}"]
        text, depth = "", 0
        for line in filter(None, lines):
            text += "    " * (depth - line.startswith("}")) + line.replace("@Main", name) + "\n"
            depth += line.count("{") - line.count("}")
        return text


def generate(seed: int) -> Program:
    return Program(Statement(Builder(Dice(seed)).members()))


def input_of(kind: str) -> str:
    """An expression for a new value: a tame one during the warm-up, and then any."""
    match kind:
        case "Base" | "Face": return "(isNull() ? null : pick(anyInt()))"
        case "Object": return "(isOdd() ? anyObject() : pick(anyInt()))"
        case "Bases": return "filled(new Base[anyLength()], () -> pick(anyInt()))"
        case "Objects": return "filled(isOdd() ? new Base[anyLength()] : new Object[anyLength()], () -> pick(anyInt()))"
        case "Integer" | "Long" | "Double": return f"(isNull() ? null : ({kind}) any{kind.replace('Integer', 'Int')}())"
        case _: return f"any{kind.title()}()"


class Builder:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.world = World(dice, subclasses=[f"Sub{n}" for n in range(NAMED_SUBCLASS_COUNT)],
                           lazy_classes=[f"Lazy{n}" for n in range(6)])
        self.world.statics = [Variable(dice.fresh_name("s"), kind) for kind in TYPES + dice.choices(LIKELY_TYPES, k=6)]
        self.world.statics += [Variable(dice.fresh_name("K"), kind, writable=False)
                               for kind in dice.choices([*PRIMITIVE, "ints", "bytes", "String", "Pair"], k=8)]
        self.world.fields = [Variable(dice.fresh_name("f"), kind) for kind in PRIMITIVE]
        self.world.fields += [Variable(dice.fresh_name("f"), kind, writable=dice.chance(0.6))
                              for kind in ["int", "int", "long", "double", "Base", "Object", "ints"]]
        self.callees: list[Signature] = []
        self.parents = {f"Sub{n}": dice.choice(["Base", *(f"Sub{m}" for m in range(n))]) for n in range(SUBCLASS_COUNT)}
        self.sided = [name for name in self.parents if dice.chance(0.3)]
        self.methods: dict[str, Code] = {name: [] for name in ["Main", "Face", "Side", "Base", "Loner", *self.parents]}

    def members(self) -> Code:
        for _ in range(14):
            self.dice.choice([self._add_static, self._add_static, self._add_virtual, self._add_default])()
        tests = [self._test(n) for n in range(TEST_COUNT)]
        lazy = [line for name in self.world.lazy_classes for line in self._lazy_class(name)]
        return [*self._statics(), *self._hierarchy(), *lazy, *self.methods["Main"], *tests, *self._driver()]

    def _signature(self, name: str, result: str, receiver: str | None = None) -> Signature:
        kinds = self.dice.choices(LIKELY_TYPES, k=self.dice.choice([0, 1, 2, 2, 3, 4, 6, 18]))
        if name.startswith("test") and self.dice.chance(0.5):
            kinds += ["int", "int", *[self.dice.choice(["Base", "Object", *ELEMENTS])] * 2]  # These may be the same.
        if len(kinds) > 6 and self.dice.chance(0.5):
            kinds += self.dice.choices(["float", "double"], k=10)
            self.dice.shuffle(kinds)
        parameters = [Variable(self.dice.fresh_name("p"), kind, writable=self.dice.chance(0.6)) for kind in kinds]
        return Signature(name, result, parameters, receiver)

    def _helper_signature(self, receiver: str | None) -> Signature:
        return self._signature(self.dice.fresh_name("m"), self.dice.choice(LIKELY_TYPES), receiver)

    def _add_helper(self, owner: str, modifiers: str, method: Signature) -> None:
        this = [Variable(f"(({method.receiver}) this)", method.receiver, writable=False)] if method.receiver else []
        own = replace(method, cost=0)
        scope = Scope(own, HELPER_BUDGET, (*method.parameters, *this), tuple(self.callees))
        body = Statements(self.world, scope).body(self.dice.choice([0, 0, 2]), self.dice.choice([0, 0, 1, 1, 3]))
        if owner in self.parents and self.dice.chance(0.3):
            arguments = ", ".join(p.name for p in method.parameters)
            body.insert(1, Statement([f"h += hash(super.{method.name}({arguments}));"]))
            own.cost += method.cost
        method.cost = max(method.cost, own.cost)
        if owner not in ("Face", "Side") and self.dice.chance(0.15):
            modifiers += " synchronized"
        self.methods[owner] += [f"{modifiers} {method.declaration()} {{", *body, "}"]

    def _add_static(self) -> None:
        method = self._helper_signature(None)
        self._add_helper("Main", "static", method)
        self.callees.append(method)

    def _add_overrides(self, method: Signature, candidates: list[str]) -> None:
        for owner in candidates:
            if self.dice.chance(0.25):
                self._add_helper(owner, "public", method)
        self.callees.append(method)

    def _add_virtual(self) -> None:
        method = self._helper_signature("Base")
        self._add_helper("Base", "public", method)
        self._add_overrides(method, list(self.parents))

    def _add_default(self) -> None:
        method = self._helper_signature("Face")
        self._add_helper("Face", "default", method)
        if self.dice.chance(0.4):
            self._add_helper("Side", "default", method)
        self._add_overrides(method, ["Base", "Loner", *self.parents])

    def _test(self, number: int) -> Statement:
        """A method, and the initializer that enlists it."""
        method = self._signature(f"test{number}", "long")
        scope = Scope(method, TEST_BUDGET, tuple(method.parameters), tuple(self.callees))
        body = Statements(self.world, scope).body(self.dice.choice([2, 4, 6, 10, 28]), self.dice.randint(2, 9))
        inputs = ", ".join(input_of(p.kind) for p in method.parameters)
        return Statement([f"static {method.declaration()} {{", *body, "}",
                          f"{{ tests.put({number}, () -> {method.name}({inputs})); }}"])

    def _lazy_class(self, name: str) -> Code:
        """Its initializer runs in the middle of compiled code, changes what that code has read, and may fail."""
        scope = Scope(Signature(name, "int", []), HELPER_BUDGET, (), tuple(self.callees), may_return=False)
        touch = Expressions(self.world, replace(scope, callees=(), in_lambda=True)).fill("value++ + $leaf_int")
        return [f"static class {name} {{", "static int value = round + initialized++;", "static {",
                *Statements(self.world, scope).body(1, 2), "}", f"static int touch() {{ return {touch}; }}", "}"]

    def _modifier(self, variable: Variable) -> str:
        return "final " if not variable.writable else "volatile " if self.dice.chance(0.12) else ""

    def _statics(self) -> Code:
        return [f"static {self._modifier(v)}{v.declaration()}{'' if v.writable else ' = ' + input_of(v.kind)};"
                for v in self.world.statics]

    def _hierarchy(self) -> Code:
        fields = self.world.fields
        first_values = {"boolean": "n > 3", "Base": "this", "Object": "this", "ints": "new int[16]"}
        summed = [f.name for f in fields if f.kind in PRIMITIVE or f.kind in ELEMENTS]
        code: Code = [
            "interface Face {", *self.methods["Face"], "}",
            "interface Side extends Face {", *self.methods["Side"], "}",
            "static final class Loner implements Face {", *self.methods["Loner"], "}",
            "abstract static class Base implements Face, Summed, Cloneable {",
            *(f"{self._modifier(f)}{f.declaration()};" for f in fields),
            "Base(int n) {", *(f"{f.name} = {first_values.get(f.kind, f'({f.kind}) n++')};" for f in fields), "}",
            f"public long sum() {{ return {' + 31 * '.join(f'hash({name})' for name in summed)}; }}",
            "Base copy() { try { return (Base) clone(); } catch (CloneNotSupportedException e) { return null; } }",
            *self.methods["Base"], "}",
        ]
        for name, parent in self.parents.items():
            code += [f"static class {name} extends {parent}{' implements Side' * (name in self.sided)} {{",
                     f"{name}(int n) {{ super(n + 1); }}", *self.methods[name], "}"]
        return code

    def _driver(self) -> Code:
        statics = self.world.statics
        return [
            "static Base pick(int n) { return (Base) instance(n); }",
            "void reset() {", *(f"{v.name} = {input_of(v.kind)};" for v in statics if v.writable), "}",
            "long state() {", "long h = 0;", *(f"h = mix(h, hash({v.name}));" for v in statics), "return h;", "}",
            f"public static void main(String[] args) {{ new @Main().run({SUBCLASS_COUNT}); }}",
        ]

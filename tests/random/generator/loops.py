"""The heads of loops, in the shapes that range-check elimination must take or must leave alone."""

from dataclasses import dataclass

from .patterns import table


@dataclass(frozen=True)
class Loop:
    """In the patterns, @i is the counter, @n a spare name, and @a a variable that holds an array."""

    head: str
    trips: int = 24  # At most, or about.
    tail: str = "}"
    before: str = ""
    counter: str = "int"
    indexes: bool = True  # Whether the counter is usually within an array's bounds.


def with_fuel(head: str, counter: str = "int") -> Loop:
    """For a loop that might not end by itself, as when its counter wraps around."""
    return Loop(head + " if (++@n > 20) break; h = h * 3 + (@i $compare $small ? 1 : 0);", before="int @n = 0;",
                counter=counter, indexes=False)


LOOPS = [
    (8, Loop("for (int @i = {{0 0 0 1 2}}; @i < @a.length; @i += {{1 1 1 2 3}}) {")),
    (3, Loop("for (int @i = {{0 1}}; @i {{< <=}} @a.length - {{1 1 2}}; @i++) {")),
    (4, Loop("for (int @i = @a.length - {{1 1 2}}; @i {{> >=}} 0; @i -= {{1 1 2 5}}) {")),
    (2, Loop("for (int @i = @a.length; {{--@i>=0 @i-->0}};) {")),
    (4, Loop("for (int @i = 0; @i {{< <= !=}} {{1 2 3 4}}; @i++) {", trips=4)),
    (4, Loop("for (int @i = $int & 3, @n = $int % {{14 17 25}}; @i {{< <=}} @n; @i += {{1 1 2 7}}) {")),
    (2, Loop("for (int @i = $int % 17, @n = $int % 3; @i {{> >=}} @n; @i--) {")),
    (2, Loop("for (int @i = 0, @n = ($int & 3) + 1; @i < 16; @i += @n) {")),
    (2, Loop("for (int @i = 0, @n = 15; @i < @n; @i++, @n--) {", trips=8)),
    (1, Loop("for (int @i = 1; @i < @a.length; @i {{*= <<=}} 2) {", trips=5)),
    (2, Loop("do {", before="int @i = $int & 7;", tail="} while (++@i < {{0 9 16 @a.length}});")),
    (2, Loop("while (@i++ < 14 && $boolean) {", before="int @i = -1;")),
    (2, Loop("for (long @i = $int & 3; @i < @a.length; @i++) {", counter="long")),
    (1, Loop("for (short @i = 15; @i >= 0; @i--) {", counter="short")),
    (1, Loop("for (byte @i = 120; @i > 0; @i++) {", trips=8, counter="byte", indexes=False)),
    (1, Loop("for (char @i = 5; @i < 9; @i--) {", trips=6, counter="char")),
    (1, Loop("for (float @i = 0; @i < 3; @i += 0.7f) {", trips=5, counter="float")),
    (2, Loop("for (int @i : $ints) {", indexes=False)),
    (3, Loop("for (int @i = 0; @i < {{150 300}}; @i++) {", trips=300, indexes=False)),
    (2, with_fuel("for (int @i = $int; @i $compare $leaf_int; @i += $const_int) {")),
    (2, with_fuel("for (int @i = Integer.MAX_VALUE - ($int & 15); @i {{< <=}} Integer.MAX_VALUE - {{0 0 1}};"
                  " @i += {{1 2 3}}) {")),
    (2, with_fuel("for (int @i = Integer.MIN_VALUE + ($int & 15); @i {{> >=}} Integer.MIN_VALUE + {{0 0 1}};"
                  " @i -= {{1 2 3}}) {")),
    (2, with_fuel("for (int @i = $int & 7; @i < @a.length; @i += {{Integer.MAX_VALUE 0x7ffffff8 0x40000000 -1}}) {")),
    (1, with_fuel("for (long @i = $long; @i $compare $leaf_long; @i += $const_long) {", counter="long")),
]

# Indexes for a loop's first statement.
INDEXES = table("""
    12 @i
    3 @i {{+ -}} {{1 2}}
    2 @i + ($leaf_int >> 30)
    1 @i + $leaf_int
    1 @a.length - 1 - @i
    1 @i {{/ % >> *}} 2
""")

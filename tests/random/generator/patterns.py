"""The forms of expressions and simple statements, each a weight and a pattern.

In a pattern, `$int` stands for any expression of that type, and `$int1` for the same one wherever it recurs.
`$leaf_int` is a variable or a constant, `$const_int` a constant, `$local_int` a local variable, and `$place_int`
anything that can be assigned. `$index`, `$field_int` and the like are in SPECIAL or in expressions.py. `{{a b}}` is one
of its words. `#` is the type at hand. Forms that often throw are light, so that most code runs to its end.

Nothing here may depend on what Java leaves open: identity hashes, the bits of a NaN, the names of lambdas' classes.
"""

from .model import ELEMENTS, INTEGRAL, NUMERIC, PRIMITIVE, TYPES, java_type

Table = list[tuple[float, str]]


def table(text: str) -> Table:
    rows = (line.split(maxsplit=1) for line in text.strip().splitlines())
    return [(float(weight), pattern) for weight, pattern in rows]


ANY_TYPE = """
    5 ($boolean ? $# : $#)
    1 ($rarely ? $# : $#)
    0.5 (switch ($int & 3) { case 0 -> $#; case 2 -> $#; default -> $#; })
"""

ANY_NUMBER = """
    8 ((#) $number)
    2 ($place_#{{++ --}})
    1 ({{++ --}}$place_#)
    2 ($place_# {{= += -= *=}} $#)
"""

SMALL_INTEGER = """
    8 ((#) $int)
    2 ((#) ($# {{+ - & ^ >> >>>}} $#))
"""

INT_OR_LONG = """
    20 ($# {{+ - * & | ^}} $#)
    14 ($# {{+ - * & | ^}} $const_#)
    3 ($const_# - $#)
    3 (($# {{+ * & | ^ << >> >>>}} $const_#) {{+ * & | ^ << >> >>>}} $const_#)
    2 (($leaf_#1 {{+ - ^}} $leaf_#2) {{+ - ^}} $leaf_#{{1 2}})
    5 ($# {{<< >> >>>}} $int)
    7 ($# {{<< >> >>>}} {{1 2 3 7 8 16 24 31 32 33 63 64 -1}})
    1 (($leaf_#1 << {{8 24 40}}) | ($leaf_#1 {{>>> >>> >>}} {{24 8 -8}}))
    4 ($# {{/ %}} ($const_# | 1))
    4 ($# {{/ %}} {{2 3 4 6 7 10 16 100 641 65536 -1 -2 -8 Integer.MIN_VALUE Integer.MAX_VALUE}})
    3 ($# {{/ %}} ($# | 1))
    1 (($# >>> 1) {{/ %}} (($# & 255) + 1))
    0.5 ($# {{/ %}} $#)
    3 ({{- ~}}$#)
    3 Math.{{min max}}($#, $#)
    2 Math.abs($#)
    1 Math.{{floorMod floorDiv}}($#, $# | 1)
    0.3 Math.{{addExact subtractExact multiplyExact}}($#, $#)
    2 Box.{{rotateLeft rotateRight}}($#, $int)
    2 Box.{{reverseBytes reverse highestOneBit lowestOneBit}}($#)
    0.5 Box.{{divideUnsigned remainderUnsigned}}($#, $# | 1)
    2 ($leaf_#1 $compare $leaf_#2 ? $leaf_#{{1 2}} : $leaf_#{{1 2}})
    2 ($leaf_#1 $compare $const_# ? $leaf_#1 {{/ % >> >>> &}} {{1 4 7 15}} : $#)
    2 ((#) $Box)
    0.7 ((#) Handles.#s.{{get getVolatile getAcquire getOpaque}}($leaf_#s, $index))
    0.7 ((#) Handles.#s.{{getAndAdd getAndSet getAndBitwiseOr}}($leaf_#s, $index, (#) $#))
    0.5 ((#) Handles.#s.compareAndExchange($leaf_#s, $index, (#) $#, (#) $#))
    0.7 ((#) Handles.#View.get($leaf_bytes, $int & 7))
"""

FLOAT_OR_DOUBLE = """
    24 ($# {{+ - * /}} $#)
    8 ($# {{+ - * /}} $const_#)
    1 ($# % {{3 360 0.75f}})
    3 (-$#)
    2 ($const_# - $#)
    3 Math.{{abs signum}}($#)
    2 Math.{{min max}}($#, $#)
    3 ($leaf_#1 $compare $leaf_#2 ? $leaf_#{{1 2}} : $leaf_#{{1 2}})
"""

ANY_ARRAY = """
    3 $#.clone()
    1 java.util.Arrays.copyOf($#, 16 + ($int & 7))
    0.3 ((Array) $Object)
"""

OWN = {
    "boolean": """
        14 ($int $compare $int)
        10 ($leaf_int $compare $leaf_int)
        10 ($leaf_int $compare $const_int)
        6 ($long $compare $long)
        2 ((long) $int $compare $const_long)
        4 ($double $compare $double)
        3 ($float $compare $float)
        3 ($number $compare $number)
        3 (($int & {{1 2 3 8 128}}) {{== !=}} 0)
        2 ($leaf_int1 {{> >=}} {{0 -1 1}} && $leaf_int1 {{< <=}} $leaf_int)
        2 ($leaf_int1 {{+ -}} $const_int $compare $leaf_int1)
        1 (Integer.{{compare compareUnsigned}}($int, $int) $compare 0)
        1 (Long.{{compare compareUnsigned}}($long, $long) $compare 0)
        4 (!$boolean)
        8 ($boolean {{&& || && || & | ^ == !=}} $boolean)
        3 ((Object) $reference {{== !=}} null)
        2 ($Base {{== !=}} $Base)
        1 ($Object {{== !=}} (Object) $reference)
        5 ((Object) ${{Object Base Face}} instanceof $class)
        1 $class.class.isInstance($Object)
        1 $class.class.isAssignableFrom($Object.getClass())
        1 ((Object) ${{Object Base}}.getClass() == $class.class)
        1 ((Object) $Base.getClass() == $Object.getClass())
        0.5 $Object.getClass().{{isArray isInterface isPrimitive}}()
        0.5 ((Object) $Object.getClass().getSuperclass() == $class.class)
        0.3 $class.class.isAssignableFrom($class.class)
        1 Double.{{isNaN isInfinite isFinite}}($double)
        1 $String.{{equals startsWith contains}}($String)
        0.5 $Integer.equals($Object)
        0.5 java.util.Arrays.equals($bytes, $bytes)
        0.5 Handles.ints.compareAndSet($leaf_ints, $index, (int) $int, (int) $int)
        0.5 Handles.Objects.compareAndSet($leaf_Objects, $index, (Object) $Object, (Object) $Base)
        0.5 Thread.holdsLock($Base)
        2 $rarely
        8 $probe
    """,
    "char": """
        1 $String.charAt($int & 3)
        1 Character.{{reverseBytes toUpperCase}}((char) ($char & 127))
    """,
    "short": "1 Short.reverseBytes($short)",
    "int": """
        8 ((int) ${{byte short char}})
        3 ($boolean ? {{1 0 -1}} : {{0 1}})
        3 $array.length
        2 Integer.{{bitCount numberOfLeadingZeros numberOfTrailingZeros signum}}($int)
        2 Long.{{bitCount numberOfLeadingZeros numberOfTrailingZeros signum hashCode}}($long)
        1 {{Double Float Long}}.compare($int, $int)
        1 Double.compare($double, $double)
        1 Float.floatToIntBits($float)
        1 Math.round($float)
        0.5 java.util.Objects.checkIndex($index, {{16 20}})
        0.5 java.lang.reflect.Array.getLength($array)
        2 $String.{{length hashCode}}()
        1 $String.{{compareTo indexOf}}($String)
        1 $String.indexOf($char, $int % 9)
        2 $Pair.{{count hashCode}}()
        1 ((Object) $Object instanceof Integer $fresh1 ? $fresh1 + 1 : $int)
        1 ($rarely ? $lazy.{{value touch()}} : $int)
    """,
    "long": """
        5 ((long) $int)
        2 ($int & 0xffffffffL)
        2 ((long) $int {{* + -}} $int)
        1 Math.multiplyHigh($long, $long)
        1 Double.doubleToLongBits($double)
        1 Math.round($double)
        1 hash($reference)
        0.5 Handles.mix($long, $long)
        0.5 Handles.sum($Base)
    """,
    "float": "1 Float.intBitsToFloat($int)",
    "double": """
        5 Math.{{sqrt floor ceil rint}}($double)
        1 Double.longBitsToDouble($long)
        2 ((double) $Double)
        1 $Pair.weight()
    """,
    "Object": """
        10 ((Object) ${{Base Base Face String Integer Long Double ints Bases Objects}})
        0.5 ((Object) Handles.Objects.{{get getVolatile}}($leaf_Objects, $index))
        0.5 ((Object) Handles.Objects.getAndSet($leaf_Objects, $index, (Object) $Base))
        1 $Pair.payload()
        0.3 ($rarely ? null : $Object)
    """,
    "Base": """
        6 pick($int)
        4 ((Base) new $subclass($int))
        1 $Base.copy()
        0.5 ((Base) $Object)
        0.5 ((Base) ($subclass) $Base)
        1 ((Object) $leaf_Object1 instanceof Base ? (Base) $leaf_Object1 : $Base)
        0.3 ($rarely ? null : $Base)
    """,
    "Face": """
        6 ((Face) $Base)
        2 ((Face) new Loner())
        0.3 ((Face) $Object)
    """,
    "String": """
        4 clip($String + $primitive)
        2 clip($primitive + "," + $String + ${{Integer Long Double String}} + $primitive)
        1 clip(new StringBuilder().append($String).append($primitive).reverse().toString())
        1 String.valueOf($primitive)
        1 new String($chars, $int & 7, $int & 7)
        1 new String($bytes, java.nio.charset.StandardCharsets.{{ISO_8859_1 UTF_8 US_ASCII}})
        0.5 $String.substring($int & 1)
        0.5 $String.replace('a', $char)
        0.2 ((String) $Object)
    """,
    "Integer": "9 ((Integer) $int)\n 0.3 ((Integer) $Object)\n 0.3 ($rarely ? null : $Integer)",
    "Long": "9 ((Long) $long)",
    "Double": "9 ((Double) $double)",
    "Pair": "9 new Pair($int, $double, ${{String Integer Long}})",
    "Op": "9 ((Op) $lambda)\n 1 ((Op) Support::{{mix scale}})",
    "bytes": "0.5 clip($String + PADDING).getBytes(java.nio.charset.StandardCharsets.{{ISO_8859_1 US_ASCII}})",
    "chars": "0.5 clip($String + PADDING).toCharArray()",
    "Objects": "2 ((Object[]) $Bases)\n 0.3 ((Object[]) $rows)",
    "Bases": "0.3 ((Base[]) new $subclass[16])",
    "rows": "2 (new int[16][16 + ($int & 1)])\n 0.1 (new int[$int % 17][$int % 17])",
}

SPECIAL: dict[str, Table] = {
    "compare": table("1 {{< <= > >= == !=}}"),
    "number": [(1, f"${kind}") for kind in [*NUMERIC, "int", "long"]],
    "primitive": [(1, f"${kind}") for kind in PRIMITIVE],
    "array": [(1, f"${kind}") for kind in ELEMENTS],
    "reference": table("3 ${{Object Base Face String Integer Pair}}\n 1 $array"),
    "class": table("3 $subclass\n 2 {{Base Face Side Loner String Number Integer Comparable int[] Object[] Base[]}}"),
    "index": table("""
        8 ($int & {{15 15 7}})
        6 {{0 1 2 3 15}}
        8 ($counter & 15)
        2 $counter
        1 ($int >>> 28)
        1 Math.{{floorMod floorMod min}}($int, 15)
        0.5 ($counter {{+ -}} {{1 2}})
        0.3 ($int % {{16 20}})
        0.1 $int
    """),
    # Values whose range the compiler can work out, and conditions that it may think it can decide.
    "bounded": table("""
        4 $narrow
        6 ($narrow {{+ - * & | ^}} ${{narrow narrow small}})
        2 ($narrow {{<< >> >>>}} ${{narrow small}})
        1 ($narrow {{/ %}} (($leaf_int & 3) + 1))
        1 (({{byte char short}}) ($narrow - $narrow))
        1 ($narrow + (Integer.MAX_VALUE - 2))
        2 ($leaf_boolean ? $narrow : $small)
        1 Math.{{min max}}($narrow, ${{leaf_int narrow}})
    """),
    "narrow": table("""
        4 ($leaf_int {{>>> >>> >>}} {{28 29 30 31}})
        4 ($leaf_int {{& & %}} {{1 3 4 7}})
        2 ((int) ($leaf_long {{>>> >>}} {{61 62 63}}))
        1 (Integer.{{bitCount numberOfLeadingZeros numberOfTrailingZeros}}($leaf_int) / 8)
    """),
    "small": table("1 {{-2 -1 0 0 1 1 2 3 3 4 6 7 8 15}}"),
    "shift": table("1 {{+0 +0 +0 +1 -1 +2 -2}}"),
    "probe": table("""
        8 ($bounded $compare ${{small small bounded}})
        4 ($leaf_int1 $compare $small {{&& ||}} $leaf_int1 $shift $compare $small)
        4 ($leaf_int1 $compare $leaf_int2 {{&& ||}} $leaf_int{{1 2}} $shift $compare $leaf_int{{1 2}} $shift)
        2 ($leaf_int1 $compare $leaf_int2 && $leaf_int2 $compare $leaf_int3 && $leaf_int1 $compare $leaf_int3)
        2 ($leaf_int1 >= 0 && $leaf_int2 > 0 && ($leaf_int1 {{& % /}} $leaf_int2) $compare $leaf_int{{1 2}})
        2 ($leaf_long1 $compare $leaf_long2 {{&& ||}} $leaf_long1 $shift $compare $leaf_long2)
        2 ($leaf_double1 $compare $leaf_double2 {{&& ||}} !($leaf_double{{1 2}} $compare $leaf_double{{1 2}}))
        3 ({{! !!}}($leaf_Object1 instanceof $class) {{&& ||}} $leaf_Object1 instanceof $class)
        1 ((Object) ($leaf_boolean ? $Base : $Base) instanceof $subclass)
        1 ($leaf_Object1 {{== !=}} $leaf_Object2 && $leaf_Object{{1 2}} {{== !=}} null)
    """),
    # False during the warm-up, so that the compiler has guessed wrong when it is first true.
    "rarely": table("""
        3 (phase {{> ==}} {{1 2}})
        3 (phase > 0 && ($int & {{3 7}}) == 1)
        1 (round == {{141 170 205 237}})
    """),
}

# Loops with so little in them that the compiler can move their loads, checks and stores, or skip their rounds.
TIGHT_LOOPS = [f"""
    0.4 {{ int $fresh1 = $int & 63, $fresh2 = $int & 63, $fresh3 = {{{{20 70 140}}}} + ($int & 15);
        while ($fresh1 {{{{< <= !=}}}} $fresh3 && Runs.{kind}[$fresh1] == Runs.{kind}[$fresh1 {{{{+ + -}}}} $fresh2])
        $fresh1++; h = h * 31 + $fresh1; }}
    0.2 {{ int $fresh1 = $int & 63, $fresh2 = $int & 127;
        while (Runs.{kind}[$fresh1] == Runs.{kind}[$fresh2]) {{ $fresh1++; $fresh2++; }} h = h * 31 + $fresh1; }}
""" for kind in ("bytes", "chars", "ints", "longs")] + [f"""
    0.5 for (int $fresh1 = $int & 7, $fresh2 = 16 - ($int & 3); $fresh1 < $fresh2; $fresh1++)
        $leaf_{kind}s[$fresh1] {{{{= += -=}}}} $leaf_{kind}s[$fresh1] {{{{+ - *}}}} $leaf_{kind};
""" for kind in ("int", "long", "float", "double")] + ["""
    2 { int $fresh1 = $int & 15; for (CELL._int = $int & 3; CELL._int < $fresh1; CELL._int += {{1 2 3}})
        h += $leaf_ints[CELL._int] / $leaf_int; }
    2 { CELL._long = h; for (int $fresh1 = 0; $fresh1 < {{3 12}}; $fresh1++) { if ($probe) break;
        CELL._long = CELL._long * 3 + $leaf_longs[$fresh1]; h += 7 / $leaf_int; } }
    2 for (int $fresh1 = $int & 3; $fresh1 > 0; $fresh1--) h += ((Base) $leaf_Object).$field_int + $leaf_rows[3][5];
    1 for (int $fresh1 = $int & 3; $fresh1 > 0 && $leaf_Object1 instanceof Base; $fresh1--)
        h += ((Base) $leaf_Object1).$field_long;
    1 for (int $fresh1 = 0; $fresh1 < ($leaf_int & 3) && $leaf_rows1.length > 5; $fresh1++) h += $leaf_rows1[5].length;
"""]

STATEMENTS = table("""
    14 h = h * 31 + ${{int int int long long byte short char}};
    5 h = mix(h, hash(${{float double boolean reference}}));
    8 h = h * 8 + ($probe ? 4 : 0) + ($probe ? 2 : 0) + ($probe ? 1 : 0);
    2 h = h * 31 + $bounded {{/ % & >>>}} {{2 3 4 7}};
    2 { int $fresh1 = $local_int1; $local_int1 = $local_int2; $local_int2 = $fresh1; }
    1 { long $fresh1 = $local_long1; $local_long1 = $local_long2; $local_long2 = $fresh1; }
    1 System.arraycopy($Objects, $int & 7, $Objects, $int & 7, $int & 7);
    0.2 System.arraycopy($array, $index, $Object, $index, $index);
    0.7 Handles.ints.{{set setVolatile setRelease setOpaque}}($leaf_ints, $index, (int) $int);
    0.7 Handles.longView.set($leaf_bytes, $int & 7, (long) $long);
    0.3 java.lang.invoke.VarHandle.{{fullFence acquireFence releaseFence}}();
    0.3 java.lang.ref.Reference.reachabilityFence($Object);
    1 if ($rarely) $lazy.value += $int;
    1 if ($rarely) h += initialized + $lazy.value + 7 * initialized;
    2 if ($rarely) throw new {{Trouble Trouble IllegalStateException Error}}("thrown");
    0.5 if ($boolean) throw new Trouble("thrown");
    1.5 { Integer $fresh1 = $int % 300; h += $long; if ($rarely) h += $fresh1 == (Integer) (int) $fresh1 ? 1 : 2; }
    1 { Long $fresh1 = $long; h += $fresh1 / $leaf_int; if ($rarely) escaped = $fresh1; }
""") + [form for text in TIGHT_LOOPS for form in table(text.replace("\n        ", " "))]

# What is done with @o, an object that has just been made.
OBJECT_USES = table("""
    4 if ($rarely) h += hash(@o) + hash(Thread.holdsLock(@o));
    3 if (($int & 7) == 1) escaped = @o;
    1 if ($boolean) { escaped = @o; h += hash(escaped == @o); }
    1 h += hash((Object) @o == $Object);
    1 if ($rarely) h += $lazy.value + hash(pick($int));
    2 h += 100 / $leaf_int;
""")
CELL_USES = table("""
    3 h += @o.add($leaf_int) + @o.inner.add($leaf_int);
    1 if (($int & 3) == 1) escaped = @o.inner;
    1 if ($boolean) @o.inner = new Cell();
    1 @o.inner._Object = $Pair;
""")

# What was read or written is read again, after something that may have changed it.
ALIASING = """
    2 h += hash($element_#1); $element_# = $leaf_#; h = h * 3 + hash($element_#1);
    1 $element_#1 = $leaf_#; $element_# = $leaf_#; h = h * 3 + hash($element_#1);
    1 h += hash($element_#1); if ($probe) $element_# = $leaf_#; h = h * 3 + hash($element_#1);
    0.5 h += hash($element_#1); System.arraycopy($leaf_#s, 1, $leaf_#s, 0, 4); h = h * 3 + hash($element_#1);
    2 h += hash($leaf_Base1.$field_#1); $leaf_Base.$field_#1 = $leaf_#; h = h * 3 + hash($leaf_Base1.$field_#1);
    1 $leaf_Base1.$field_#1 = $leaf_#; h += $long; h = h * 3 + hash($leaf_Base1.$field_#1);
"""


def specialized(text: str, kind: str) -> Table:
    box = "Integer" if kind == "int" else kind.title()
    return table(text.replace("#", kind).replace("Box", box).replace("(Array)", f"({java_type(kind)})"))


def expression_forms(kind: str) -> Table:
    texts = [OWN.get(kind), ANY_TYPE]
    if kind in NUMERIC:
        texts += [ANY_NUMBER]
        texts += [INT_OR_LONG if kind in ("int", "long") else SMALL_INTEGER if kind in INTEGRAL else FLOAT_OR_DOUBLE]
    if kind in ELEMENTS:
        texts += [ANY_ARRAY]
    if ELEMENTS.get(kind) in PRIMITIVE:
        texts += [f"3 (new {ELEMENTS[kind]}[16 + ($int & 7)])\n 0.3 (new {ELEMENTS[kind]}[$int % 30])"]
    return [form for text in texts if text for form in specialized(text, kind)]


def assignment_forms(kind: str) -> Table:
    texts = ["6 $place_# = $#;", "1 $place_#1 = $#; h += hash($place_#) + hash($place_#1);"]
    if kind in NUMERIC:
        texts += ["4 $place_# {{+= -= *=}} ${{# # number}};"]
    if kind in PRIMITIVE:
        texts += [ALIASING]
    if kind in INTEGRAL:
        texts += ["2 $place_# {{&= |= ^= <<= >>= >>>=}} $int;"]
    if ELEMENTS.get(kind) in PRIMITIVE:
        texts += ["3 System.arraycopy($#, $int & 7, $#, $int & 7, $int % 9);",
                  f"1 java.util.Arrays.fill($#, $int & 7, 8 + ($int & 7), ${ELEMENTS[kind]});"]
    return [form for text in texts for form in specialized(text, kind)]


EXPRESSIONS = {kind: expression_forms(kind) for kind in TYPES}
ASSIGNMENTS = {kind: assignment_forms(kind) for kind in TYPES}

"""Constants, with a liking for those at which arithmetic changes its ways."""

from .model import PRIMITIVE, Dice

WIDTHS = {"byte": 8, "short": 16, "char": 16, "int": 32, "long": 64}
FRACTIONS = ["0.0", "-0.0", "1.0", "-1.0", "0.5", "-0.5", "2.0", "1.5", "2.5", "0.1", "1e10", "-1e19", "1e-30",
             "2147483647.0", "2147483648.0", "-2147483649.0", "9223372036854775807.0", "16777217.0"]
FRACTION_NAMES = ["NaN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "MAX_VALUE", "MIN_VALUE", "MIN_NORMAL"]
STRINGS = ["", "a", "carafe", "Aa", "BB", "caf\\u00e9", "\\u20ac uro", "0123456789abcdefghijklmnopqrstuvwxyz"]
KINDS = [*PRIMITIVE, "String"]


def integer(dice: Dice, width: int) -> int:
    style = dice.random()
    if style < 0.45:
        value = dice.randint(-3, 17)
    elif style < 0.85:
        power = dice.choice([dice.randrange(width), 7, 8, 15, 16, 31, 32, width - 1])
        value = dice.choice([1, 1, -1]) * (1 << power) + dice.choice([-1, -1, 0, 0, 1])
    else:
        value = dice.getrandbits(dice.randint(1, width))
    half = 1 << width - 1
    return (value + half) % (2 * half) - half


def literal(dice: Dice, kind: str) -> str:
    if kind == "boolean":
        return dice.choice(["true", "false"])
    if kind == "String":
        return f'"{dice.choice(STRINGS)}"'
    if kind in WIDTHS:
        value = integer(dice, WIDTHS[kind])
        text = f"{value}L" if kind == "long" else str(value) if kind == "int" else f"({kind}) {value}"
    elif dice.chance(0.2):
        text = f"{kind.title()}.{dice.choice(FRACTION_NAMES)}"
    else:
        text = dice.choice([*FRACTIONS, *[f"{dice.uniform(-99, 99):.3f}"] * 9]) + kind[0]
    return f"({text})" if text[0] in "-(" else text

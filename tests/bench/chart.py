"""Draws the README's chart: for each job, a bar for each JVM's time."""

from html import escape

SERIES = {"17": ("Stock JDK 17", "#b8bec7"), "best": ("Best-tuned HotSpot", "#6b7683"), "warm": ("Carafe", "#d9480f")}
WIDTH, LABELS, RATIOS, TOP, BAR, GAP = 760, 90, 110, 40, 11, 9


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(times: dict[str, dict[str, float]]) -> str:
    """`times` has the milliseconds of each series for each job. A job's bars are to the scale of its slowest."""
    row = len(SERIES) * BAR + GAP
    height = TOP + row * len(times)
    parts = [box(0, 0, WIDTH, height, "white")]
    for place, (title, colour) in enumerate(SERIES.values()):
        parts += [box(LABELS + 160 * place, 12, 11, 11, colour), text(LABELS + 160 * place + 16, 22, title)]
    parts.append(text(WIDTH - 8, 22, "Carafe against best", 'text-anchor="end"'))
    for place, (job, milliseconds) in enumerate(times.items()):
        y = TOP + place * row
        parts.append(text(LABELS - 8, y + 2 * BAR - 1, job, 'text-anchor="end"'))
        for line, (series, (_, colour)) in enumerate(SERIES.items()):
            width = (WIDTH - LABELS - RATIOS) * milliseconds[series] / max(milliseconds[name] for name in SERIES)
            parts.append(box(LABELS, y + line * BAR, width, BAR - 1, colour))
            parts.append(text(LABELS + width + 4, y + (line + 1) * BAR - 2, f"{milliseconds[series]:.3g} ms"
                              if milliseconds[series] < 100 else f"{milliseconds[series]:.0f} ms", 'font-size="10"'))
        ratio = f'{milliseconds["best"] / milliseconds["warm"]:.1f}×'
        parts.append(text(WIDTH - 8, y + 2 * BAR - 1, ratio, 'text-anchor="end" font-weight="bold"'))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" '
            f'font-size="13" fill="#212529">\n' + "\n".join(parts) + "\n</svg>\n")

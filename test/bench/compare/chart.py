"""The results as an SVG picture. A GPU machine may have nothing beyond Python's own library."""

import math
from xml.etree import ElementTree

from cases import RUNTIMES, SUITES, Runtime
from results import Results, Row, figure, rounded, unit_of

COLOURS: dict[Runtime, str] = {
    "sluice": "#0b62c4",
    "llvm": "#e08a00",
    "hand": "#8a8f98",
    "previous": "#8fbbe8",
}
WIDTH, MARGIN, HEAD = 900, 20, 72
COLUMN, LABEL, LONGEST_BAR, BAR = 440, 130, 240, 11
PLOT_WIDTH, PLOT_HEIGHT, PLOT_PITCH = 230, 130, 290


class Picture:
    def __init__(self) -> None:
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
        self.root.attrib |= {"font-family": "sans-serif", "font-size": "12", "fill": "#222"}
        self.add("rect", width="100%", height="100%", fill="white")

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        element = ElementTree.SubElement(self.root, tag)
        for name, value in attributes.items():
            element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.4g}")
        return element

    def text(self, x: float, y: float, words: str, **attributes: str | float) -> None:
        self.add("text", x=x, y=y, **attributes).text = words

    def finish(self, height: float) -> str:
        self.root.attrib |= {"width": str(WIDTH), "height": f"{height:.0f}"}
        self.root.set("viewBox", f"0 0 {WIDTH} {height:.0f}")
        ElementTree.indent(self.root, space="")
        return ElementTree.tostring(self.root, encoding="unicode") + "\n"


def draw_head(picture: Picture, results: Results) -> None:
    measured = {runtime for row in results["rows"] for runtime in row["samples"]}
    for index, runtime in enumerate(runtime for runtime in RUNTIMES if runtime in measured):
        x = MARGIN + index * 100
        picture.add("rect", x=x, y=MARGIN - 2, width=12, height=12, fill=COLOURS[runtime])
        picture.text(x + 18, MARGIN + 9, RUNTIMES[runtime], font_size=14)
    picture.text(MARGIN + COLUMN, MARGIN + 9, "Shorter is better. Each case has its own scale.")
    picture.text(MARGIN, MARGIN + 30, "; ".join(results["machine"].values()), fill="#666")


def draw_bars(picture: Picture, x: float, y: float, row: Row) -> float:
    """Returns where the next row goes."""
    figures = {runtime: value for runtime in RUNTIMES if (value := figure(row, runtime))}
    picture.text(x, y + 10, row["case"].removesuffix("_shortest"))
    picture.text(x, y + 22, unit_of(row), fill="#666", font_size=10)
    for index, (runtime, value) in enumerate(figures.items()):
        top, length = y + index * BAR, LONGEST_BAR * value / max(figures.values())
        picture.add("rect", x=x + LABEL, y=top, width=length, height=BAR - 1, fill=COLOURS[runtime])
        picture.text(x + LABEL + length + 4, top + BAR - 2, rounded(value), font_size=10)
    return y + max(len(figures), 2) * BAR + 9


def draw_efficiency(
    picture: Picture, x: float, y: float, curves: dict[Runtime, list[tuple[int, float]]]
) -> None:
    longest = max(2, *(length for curve in curves.values() for length, _ in curve))

    def place(length: int, efficiency: float) -> tuple[float, float]:
        return x + PLOT_WIDTH * math.log(length, longest), y + PLOT_HEIGHT * (1 - efficiency)

    for efficiency in (0, 0.5, 1):
        level = place(1, efficiency)[1]
        picture.add("line", x1=x, x2=x + PLOT_WIDTH, y1=level, y2=level, stroke="#ccc")
        picture.text(x - 4, level + 4, f"{efficiency:.0%}", text_anchor="end", font_size=10)
    for length in (10**power for power in range(int(math.log10(longest)) + 1)):
        across, bottom = place(length, 0)
        picture.text(across, bottom + 14, f"{length} µs", text_anchor="middle", font_size=10)
    for runtime in (runtime for runtime in reversed(RUNTIMES) if runtime in curves):
        points = " ".join("{:.1f},{:.1f}".format(*place(*at)) for at in curves[runtime])
        picture.add("polyline", points=points, fill="none", stroke=COLOURS[runtime], stroke_width=2)


def render(results: Results) -> str:
    picture = Picture()
    draw_head(picture, results)
    ends: list[float] = [HEAD, HEAD]
    for suite, title in SUITES.items():
        rows = [row for row in results["rows"] if row["suite"] == suite]
        if not rows:
            continue
        column = ends.index(min(ends))
        x, y = MARGIN + column * COLUMN, ends[column] + 22
        picture.text(x, y - 10, title, font_weight="bold")
        for row in rows:
            y = draw_bars(picture, x, y, row)
        ends[column] = y + 6
    end = max(ends)
    for index, (graph, curves) in enumerate(results["efficiency"].items()):
        x = MARGIN + index * PLOT_PITCH
        picture.text(x, end + 12, f"Efficiency by task length: {graph}", font_weight="bold")
        draw_efficiency(picture, x + 32, end + 28, curves)
    return picture.finish(end + (PLOT_HEIGHT + 56 if results["efficiency"] else 0))

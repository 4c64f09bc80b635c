"""The figures as Markdown tables, and as a chart."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

RIVALS = ("nginx", "HAProxy", "Traefik")
OURS = ("minke", "minke, io_uring")


@dataclass
class Row:
    title: str
    rounds: dict[str, list[float]]
    beside: dict[str, str] = field(default_factory=dict)  # Throughput and p99.

    @property
    def figures(self) -> dict[str, float]:
        return {name: statistics.median(figures) for name, figures in self.rounds.items()}

    def best_rival(self) -> str:
        return min((name for name in RIVALS if name in self.rounds), key=self.figures.__getitem__)

    def beside_best(self, name: str) -> str:
        return ratio(self.rounds[name], self.rounds[self.best_rival()]) if name in self.rounds else ""


def shown(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.1f}" if figure < 100 else f"{figure:,.0f}"


def ratio(ours: list[float], theirs: list[float]) -> str:
    return f"{statistics.median(a / b for a, b in zip(ours, theirs)):.2f}"


def markdown(heading: list[str], lines: list[list[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [heading, ["---"] * len(heading), *lines])


def ratios(rows: list[Row]) -> Iterator[list[str]]:
    one_route = next((row for row in rows if row.title.endswith("1 route")), None)
    for row in rows:
        yield [row.title, row.best_rival(), *map(row.beside_best, OURS)]
        if one_route and row.title.endswith("regexes"):
            yield ["", "its own 1 route",
                   *(ratio(row.rounds[name], one_route.rounds[name]) if name in row.rounds else "" for name in OURS)]


def tables(rows: list[Row]) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row.rounds))
    return "\n".join([
        markdown(["measure", *names], [[row.title, *(shown(row.figures.get(name)) for name in names)] for row in rows]),
        markdown(["ratio", "to", *OURS], list(ratios(rows))),
        markdown(["requests a second; p99 in ms, at full load", *names], [
            [row.title.split(", ", 1)[1], *(row.beside.get(name, "") for name in names)]
            for row in rows if row.beside])])


def chart(rows: list[Row]) -> str:
    """CPU per request. A bar past the scale is cut, and keeps its figure."""
    rows = [row for row in rows if row.beside]
    scale = 1.7 * max(row.figures[row.best_rival()] for row in rows)
    parts, y = [], 0
    for row in rows:
        y += 26
        parts.append(f'<text x="10" y="{y}" font-weight="bold">{escape(row.title)}</text>')
        y += 8
        for name, figure in row.figures.items():
            width = 440 * min(figure / scale, 1)
            colour = "#1769aa" if name.startswith("minke") else "#8a939b" if name in RIVALS else "#d0d5da"
            parts.append(f'<text x="120" y="{y + 12}" text-anchor="end">{escape(name)}</text>'
                         f'<rect x="128" y="{y}" width="{width:.0f}" height="14" fill="{colour}"/>'
                         f'<text x="{134 + width:.0f}" y="{y + 12}">{"… " * (figure > scale)}{shown(figure)}</text>')
            y += 18
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{y + 12}" font-family="sans-serif" '
            f'font-size="12" fill="#1b1f23">\n<rect width="100%" height="100%" fill="white"/>\n'
            + "\n".join(parts) + "\n</svg>\n")

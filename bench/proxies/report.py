"""The figures as Markdown tables, and as a chart."""

from dataclasses import dataclass, field
from xml.sax.saxutils import escape

RIVALS = ("nginx", "HAProxy", "Traefik")
RELAYS = ("relay, epoll", "relay, io_uring")


@dataclass
class Row:
    title: str
    target: float  # The most that minke's figure may be, as a part of the best rival's.
    figures: dict[str, float]
    beside: dict[str, str] = field(default_factory=dict)  # Throughput and p99.

    def ratio_to(self, names: tuple[str, ...]) -> float:
        return self.figures["minke"] / min(figure for name, figure in self.figures.items() if name in names)


def shown(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.1f}" if figure < 100 else f"{figure:,.0f}"


def verdict(ratio: float, target: float) -> str:
    return f"{ratio:.2f} (target {target}: {'met' if ratio <= target else '**missed**'})"


def markdown(heading: list[str], lines: list[list[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [heading, ["---"] * len(heading), *lines])


def tables(rows: list[Row]) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row.figures))
    text = markdown(["measure", *names, "minke ÷ best proxy"], [
        [row.title, *(shown(row.figures.get(name)) for name in names), verdict(row.ratio_to(RIVALS), row.target)]
        for row in rows])
    for row in rows:
        if "relay, epoll" in row.figures and "regexes" not in row.title:
            text += f"\n- {row.title}, minke ÷ best relay: {verdict(row.ratio_to(RELAYS), 1.15)}"
    one, many = (next((row for row in rows if row.title.endswith(end)), None) for end in ("1 route", "regexes"))
    if one and many:
        ratio = many.figures["minke"] / one.figures["minke"]
        text += f"\n- {many.title}, minke ÷ its own 1 route: {verdict(ratio, 1.05)}"
    return text + "\n\n" + markdown(["requests a second, and p99 in ms, at full load", *names], [
        [row.title.split(", ", 1)[1], *(row.beside.get(name, "") for name in names)] for row in rows if row.beside])


def chart(rows: list[Row]) -> str:
    """CPU per request. A bar past the scale is cut, and keeps its figure."""
    rows = [row for row in rows if row.beside]
    scale = 1.7 * max(min(row.figures[name] for name in RIVALS if name in row.figures) for row in rows)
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

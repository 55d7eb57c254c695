"""A stored map, marked with one round's disagreements or sources and laid out in SVG units."""

from collections import Counter
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation.disagreements.surfaces import Surface
from annotation.termmap.models import TermMap

PLOT_WIDTH, PLOT_HEIGHT, MARGIN = 760, 500, 24
TREE_WIDTH, BRANCH_HEIGHT = 220, 24
LABELS, LABEL_CHARACTERS, LABEL_SIZE = 30, 12, 12
FORMS_NAMED_IN_BRANCH = 5
# Outlines around the origin, one for each of the stylesheet's series.
SHAPES = [
    "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "M0-1.3L1.2 .9H-1.2Z",
    "M-.9-.9H.9V.9H-.9Z",
    "M0-1.3L1.1 0L0 1.3L-1.1 0Z",
    "M0 1.3L1.2-.9H-1.2Z",
    "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8Z",
]
OTHER = len(SHAPES) - 1


class Point(NamedTuple):
    surface: Surface
    x: int
    y: int
    topic: int
    branch: int
    series: int

    @property
    def radius(self) -> float:
        return min(4 + log(len(self.surface.mentions)), 10)


@dataclass
class Group:
    """A topic or a branch, numbered from 1."""

    number: int
    points: list[Point] = field(default_factory=list)

    @property
    def disputed(self) -> int:
        return sum(len(point.surface.disputed) for point in self.points)

    @property
    def mentions(self) -> int:
        return sum(len(point.surface.mentions) for point in self.points)

    @property
    def leading_forms(self) -> list[str]:
        return [point.surface.text for point in self.points[:FORMS_NAMED_IN_BRANCH]]


class Picture:
    def __init__(self, term_map: TermMap, surfaces: dict[str, Surface], *, by_source: bool) -> None:
        self._map = term_map
        mapped = {form: surfaces[form] for form, *_place in term_map.points if form in surfaces}
        self.left_out = len(surfaces) - len(mapped)
        self.legend, series = (_by_source if by_source else _by_disagreement)(mapped)
        # Most disputed first, in the lists and for the labels.
        self.points: list[Point] = []
        self.backdrop = ""
        for form, across, down, topic, branch in term_map.points:
            x = round(MARGIN + across * (PLOT_WIDTH - 2 * MARGIN))
            y = round(MARGIN + down * (PLOT_HEIGHT - 2 * MARGIN))
            if form in mapped:
                self.points.append(Point(mapped[form], x, y, topic + 1, branch + 1, series[form]))
            else:
                self.backdrop += f"M{x} {y}h0"
        self.points.sort(key=lambda point: (-len(point.surface.disputed), -len(point.surface.mentions)))
        self.topics = [Group(number + 1) for number in range(term_map.topics)]
        self.branches = [Group(number + 1) for number in range(len(term_map.joins) + 1)]
        for point in self.points:
            self.topics[point.topic - 1].points.append(point)
            self.branches[point.branch - 1].points.append(point)

    @property
    def tree_height(self) -> int:
        return len(self.branches) * BRANCH_HEIGHT

    @property
    def tree(self) -> str:
        """An SVG path with the root on the left, and each branch ending beside its row."""
        lines = (
            "L".join(
                f"{1 + (1 - h) * (TREE_WIDTH - 1):.0f} {(at + 0.5) * BRANCH_HEIGHT:.0f}" for h, at in join
            )
            for join in self._map.joins
        )
        return "".join(f"M{line}" for line in lines)


def labels_for(points: list[Point]) -> list[tuple[int, int, str]]:
    """(x, y, text) for the first points whose labels do not run into one another."""
    labels: list[tuple[int, int, str]] = []
    for point in points[: LABELS * 5]:
        text = point.surface.text
        if len(text) > LABEL_CHARACTERS:
            text = f"{text[: LABEL_CHARACTERS - 1]}…"
        width = len(text) * LABEL_SIZE
        x = point.x + 9 if point.x + 9 + width < PLOT_WIDTH else point.x - 9 - width
        if all(
            abs(point.y - top) > LABEL_SIZE or x > left + len(other) * LABEL_SIZE or left > x + width
            for left, top, other in labels
        ):
            labels.append((x, point.y, text))
    return labels[:LABELS]


def _by_disagreement(surfaces: dict[str, Surface]) -> tuple[dict[int, str], dict[str, int]]:
    legend = {1: _("Disputed at least once"), 0: _("Always agreed"), OTHER: _("Fewer than two answers")}
    return legend, {form: 1 if s.disputed else 0 if s.compared else OTHER for form, s in surfaces.items()}


def _by_source(surfaces: dict[str, Surface]) -> tuple[dict[int, str], dict[str, int]]:
    """A form takes the source that it occurs in most."""
    main = {
        form: Counter(mention.source for mention in surface.mentions).most_common(1)[0][0]
        for form, surface in surfaces.items()
    }
    sources = Counter(main.values())
    shown = sorted(source for source, _count in sources.most_common(OTHER))
    legend = {series: source or _("No source") for series, source in enumerate(shown)}
    if len(sources) > len(shown):
        legend[OTHER] = _("Other sources")
    return legend, {form: shown.index(source) if source in shown else OTHER for form, source in main.items()}

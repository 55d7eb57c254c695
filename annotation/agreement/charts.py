"""Where things go in the dashboard's charts. `chart.html` draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.agreement.figures import Interval

# In the units of the template's viewBox.
LEFT, RIGHT, TOP, BOTTOM = 44, 352, 28, 172
# About how many full-width characters fit along the axis.
AXIS_CHARACTERS = 30


class Tick(NamedTuple):
    at: int
    text: str


class Mark(NamedTuple):
    x: int
    y: int
    title: str
    # The ends of its interval.
    span: tuple[int, int] | None = None


class Series(NamedTuple):
    name: str
    marks: list[Mark]


class Bar(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    title: str


@dataclass(frozen=True)
class Chart:
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    series: list[Series] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)

    @property
    def description(self) -> str:
        """Every value, for a screen reader."""
        titles = [mark.title for series in self.series for mark in series.marks]
        return "; ".join(titles + [bar.title for bar in self.bars])


def _x(place: int, count: int) -> int:
    return round(LEFT + (place + 0.5) * (RIGHT - LEFT) / count)


def _y(value: float, low: float, high: float) -> int:
    return round(BOTTOM - (value - low) / (high - low) * (BOTTOM - TOP))


def _x_ticks(labels: Sequence[str], most: int) -> list[Tick]:
    """The last label always, and at most `most` in all."""
    places = range(len(labels) - 1, -1, -math.ceil(len(labels) / most))
    room = 2 * AXIS_CHARACTERS // len(places)
    ticks = []
    for place in places:
        text = labels[place]
        fits = room if text.isascii() else room // 2
        ticks.append(Tick(_x(place, len(labels)), text if len(text) <= fits else f"{text[: fits - 1]}…"))
    return ticks


def line_chart(labels: Sequence[str], lines: dict[str, list[tuple[float | None, Interval | None]]]) -> Chart:
    """On a scale from 0 to 1, or from -1 if anything is negative."""
    lowest = min(min(value or 0, *(ends or (0,))) for line in lines.values() for value, ends in line)
    low = math.floor(min(lowest, 0))
    series = []
    for name, line in lines.items():
        marks = []
        for place, (value, ends) in enumerate(line):
            if value is not None:
                title = f"{labels[place]}: {name} {value:.3f}" + (
                    f" [{ends[0]:.3f}, {ends[1]:.3f}]" if ends else ""
                )
                span = (_y(ends[0], low, 1), _y(ends[1], low, 1)) if ends else None
                marks.append(Mark(_x(place, len(labels)), _y(value, low, 1), title, span))
        series.append(Series(name, marks))
    steps = [low + (1 - low) * step / 4 for step in range(5)]
    return Chart(_x_ticks(labels, 5), [Tick(_y(step, low, 1), f"{step:.2f}") for step in steps], series)


def share_chart(labels: Sequence[str], counts: Sequence[int]) -> Chart:
    """Each count as a percentage of their sum."""
    shares = [100 * count / sum(counts) for count in counts]
    high = math.ceil(max(shares) / 20) * 20
    width = (RIGHT - LEFT) * 3 // (4 * len(labels))
    bars = []
    for place, (label, count, share) in enumerate(zip(labels, counts, shares, strict=True)):
        y = _y(share, 0, high)
        bars.append(
            Bar(
                _x(place, len(labels)) - width // 2,
                y,
                width,
                BOTTOM - y,
                f"{label}: {count:,} ({share:.0f}%)",
            )
        )
    y_ticks = [Tick(_y(step, 0, high), f"{step}%") for step in range(0, high + 1, high // 4)]
    return Chart(_x_ticks(labels, len(labels)), y_ticks, bars=bars)

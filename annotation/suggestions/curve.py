"""The learning curve's geometry, in the units of its SVG."""

from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 40, 420, 12, 192
TICKS = (0, 0.25, 0.5, 0.75, 1)


def _y(share: float) -> int:
    return round(BOTTOM - share * (BOTTOM - TOP))


def draw_curve(curve: list[dict[str, Any]]) -> dict[str, Any] | None:
    """None until there is gold both to learn from and to score."""
    points = {point["trained_on"]: point for point in curve if point["n"]}
    if len(points) < 2:
        return None
    return {
        "ticks": [{"y": _y(share), "share": share} for share in TICKS],
        "points": [
            {
                **point,
                "x": round(LEFT + size / max(points) * (RIGHT - LEFT)),
                "y1": _y(point["acc1"]),
                "y5": _y(point["acc5"]),
            }
            for size, point in points.items()
        ],
    }

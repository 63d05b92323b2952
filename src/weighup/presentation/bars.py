"""A life as a bar. Its stretches differ in pattern, so that they need no colour."""

from collections.abc import Sequence

from markupsafe import Markup

from weighup.presentation.wording import Bar, CardLine

WIDTH, HEIGHT, SWATCH = 300, 18, 22  # in pixels; a bar fits a phone's screen


def bars(entries: Sequence[CardLine]) -> Markup:
    """End to end, on a scale that both sides share."""
    start = 0.0
    lasting: list[str] = []
    burdens: list[str] = []
    for bar in (entry.bar for entry in entries if entry.bar):
        width = (WIDTH - 2) * bar.length
        if bar.length:
            lasting.append(_stretch(bar, start, width))
        else:
            burdens.append(_stretch(bar, start, width))
        start += width
    return _picture("bar", WIDTH, [*lasting, *burdens])  # a burden is drawn on top of the years around it


def swatch(bar: Bar) -> Markup:
    """A sample of its pattern, for the key."""
    return _picture("swatch", SWATCH + 2, [_stretch(bar, 0, SWATCH)])


def _stretch(bar: Bar, start: float, width: float) -> str:
    middle = HEIGHT // 2 + 1
    if not bar.length:
        return f'<path class="once" d="M{start + 4:.1f} {middle}l7-7 7 7-7 7z"/>'
    outline = f'<rect x="{start + 1:.1f}" y="1" width="{width:.1f}" height="{HEIGHT}"/>'
    return f'{outline}<path class="pattern-{bar.pattern}" d="M{start + 1:.1f} {middle}h{width:.1f}"/>'


def _picture(kind: str, width: int, shapes: Sequence[str]) -> Markup:
    start = f'<svg class="{kind}" viewBox="0 0 {width} {HEIGHT + 2}" aria-hidden="true">'
    return Markup("\n".join([start, *shapes, "</svg>"]))

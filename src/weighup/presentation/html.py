"""Pages and pieces of pages. Jinja escapes every value, so users' text stays text."""

import base64
import hashlib
import math
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from weighup import language
from weighup.presentation.bars import bars, swatch
from weighup.presentation.given import given_sentences
from weighup.presentation.wording import ICON_ROWS


@cache
def environment() -> Environment:
    """Jinja's, with the functions that every template may call."""
    made = Environment(
        loader=PackageLoader("weighup.presentation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals |= {"_": language._, "asset": asset, "hashed": hashed, "with_stress": with_stress}
    made.globals |= {"icons": icons, "ICON_ROWS": ICON_ROWS}
    made.globals |= {"bars": bars, "swatch": swatch, "given_sentences": given_sentences}
    return made


def render(template: str, **values: Any) -> str:
    """A whole page, in the current language."""
    return environment().get_template(template).render(language=language.current.get(), **values)


def part(name: str, *arguments: Any) -> Markup:
    """One macro of parts.html."""
    return Markup(getattr(environment().get_template("parts.html").module, name)(*arguments))


@cache
def asset(name: str) -> Markup:
    """The text of a style sheet or a script, to stand inside a page."""
    loader = environment().loader
    assert loader
    return Markup(loader.get_source(environment(), name)[0])


def hashed(name: str) -> str:
    """An asset's entry in a content security policy."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(asset(name).encode()).digest()).decode()}'"


def with_stress(text: str, stressed: str) -> Markup:
    """The text, with one part of it in bold."""
    if not stressed or stressed not in text:
        return Markup.escape(text)
    return Markup("{}<strong>{}</strong>{}").format(*text.partition(stressed))


def icons(count: int, out_of: int) -> Markup:
    """An icon array, with the affected grouped together. Dashes of no length with round ends are dots."""
    if out_of not in ICON_ROWS or not 0 <= count <= out_of:
        return Markup()
    across = ICON_ROWS[out_of]

    def dots(number: int) -> str:
        return "".join(
            f"M.5 {row}.5h{min(across, number - row * across) - 1}.1"
            for row in range(math.ceil(number / across))
        )

    start = f'<svg class="icons" viewBox="0 0 {across} {out_of // across}" aria-hidden="true">'
    return Markup(f'{start}\n<path d="{dots(out_of)}"/>\n<path class="affected" d="{dots(count)}"/></svg>')

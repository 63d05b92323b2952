"""Questions and tables on a small phone."""

import io
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from browsing import assert_accessible
from matplotlib.image import imread

import weighup
from weighup.files.translations import open_language
from weighup.language import speaking
from weighup.presentation.html import asset, part

WIDTH, HEIGHT = 360, 640
SCHEMES = [
    {},
    {"color_scheme": "dark"},
    {"forced_colors": "active"},
    {"forced_colors": "active", "color_scheme": "dark"},
]


def phone(browser, **options):
    return browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}, **options).new_page()


def show(page, title, content):
    page.set_content(
        f'<!doctype html><html lang="en"><title>Test</title><style>{asset("style.css")}</style>'
        f'<body class="weighup page"><header><p>{title}</p></header>'
        f'<main><p class="step">Question 1</p>{content}</main>'
    )


def all_marked(wording):
    """As after a look-alike, when it takes the most room."""
    a, b = (tuple(replace(line, is_new=True) for line in side) for side in (wording.a, wording.b))
    return replace(wording, a=a, b=b)


@pytest.mark.parametrize(
    "example", ["anticoagulation", "arthritis", "laptop", "myeloma", "picnic", "prenatal", "thrombosis"]
)
def test_both_sides_and_their_buttons_are_on_the_first_screen(browser, example):
    interview, page = weighup.Interview(example), phone(browser)
    questions = [question for question, _ in interview.candidates(3000)]
    longest = sorted(questions, key=lambda question: -len(str(question)))
    for code in ("en", "de"):
        for question in (*questions[:3], *longest[:3]):
            with speaking(open_language(code)):
                show(page, interview.problem.title, part("question", all_marked(question.wording)))
            a, b = (button.bounding_box() for button in page.locator("button.primary").all())
            assert a["y"] == b["y"] and b["y"] + b["height"] <= HEIGHT, str(question)
            assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
    page.context.close()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("example", ["myeloma", "picnic"])
def test_marked_dots_stand_out_in_every_colour_scheme(browser, example, scheme):
    page, wording = phone(browser, **scheme), weighup.Interview(example).ask().wording
    show(page, "Title", part("question", wording))
    if "forced_colors" not in scheme:  # axe reads the page's own colours, and not the forced ones
        assert_accessible(page)
    picture = imread(io.BytesIO(page.locator(".icons").first.screenshot()))[..., :3].mean(axis=2)
    values, counts = np.unique(picture, return_counts=True)
    ink = np.abs(picture - values[counts.argmax()])
    row, dot = len(ink) // 5, ink.shape[1] // 20
    first, last = ink[:row, :dot], ink[-row:, -dot:]
    assert first.mean() > 3 * last.mean() > 0
    page.context.close()


@pytest.mark.parametrize("columns", [2, 3, 4])
def test_no_table_of_up_to_four_columns_scrolls(browser, columns):
    header = ["What can happen", *["Amniocentesis, ending the pregnancy"] * (columns - 1)]
    row = ["Schwangerschaftsabbruchsentscheidung after a false alarm", *["97,685 in 100,000"] * (columns - 1)]
    page = phone(browser)
    show(page, "Title", part("grid", SimpleNamespace(header=header, rows=[row]), "Table"))
    overflows = "each => each.some(box => box.scrollWidth > box.clientWidth)"
    assert not page.locator(".scroll, th, td").evaluate_all(overflows)
    page.context.close()

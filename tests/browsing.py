"""Driving pages in Chromium."""

from axe_playwright_python.sync_playwright import Axe


def opened(browser, address, width, **options):
    """A page, and a list that gathers its errors and its requests to anywhere else."""
    page, trouble = browser.new_context(viewport={"width": width, "height": 800}, **options).new_page(), []
    own = ("data:", address if address.startswith("file:") else "/".join(address.split("/")[:3]) + "/")
    page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.goto(address)
    return page, trouble


def assert_accessible(page):
    found = Axe().run(page, options={"preload": False}).response["violations"]
    assert not [(violation["id"], violation["nodes"][0]["html"][:200]) for violation in found]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "nothing scrolls sideways"


def press(page, label):
    """By keyboard alone."""
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator("button:focus, a:focus").filter(has_text=label).count():
            page.keyboard.press("Enter")
            return
    raise AssertionError(f"the keyboard cannot reach {label!r}")

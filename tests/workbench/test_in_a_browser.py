import base64
from urllib.parse import urlsplit

from benches import FLATS, TENDER, running
from browsing import assert_accessible, opened
from playwright.sync_api import expect
from workbooks import workbook_bytes

import weighup

PATIENCE = 90_000  # milliseconds, since a first run compiles
DROP = """([name, content]) => {
  const carried = new DataTransfer();
  carried.items.add(new File([Uint8Array.from(atob(content), (each) => each.charCodeAt(0))], name));
  const manner = {dataTransfer: carried, bubbles: true, cancelable: true};
  document.body.dispatchEvent(new DragEvent("drop", manner));
}"""
PASTE = """(text) => {
  const carried = new DataTransfer();
  carried.setData("text/plain", text);
  const manner = {clipboardData: carried, bubbles: true, cancelable: true};
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", manner));
}"""


def visited(browser, link, width):
    page, trouble = opened(browser, link, width)
    page.set_default_timeout(PATIENCE)
    return page, trouble


def by_keyboard(page, label):
    control = page.locator("button:visible, a:visible").filter(has_text=label).first
    control.focus()
    page.keyboard.press("Enter")


def answer(page, letter, most=30):
    for _ in range(most):
        page.wait_for_selector(".prompt, .lead, main > h1:text('Thank you')")
        if not page.locator(".prompt").count():
            return
        with page.expect_navigation():
            by_keyboard(page, f"I choose {letter}")


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved", timeout=PATIENCE)


def test_from_a_dropped_workbook_to_a_study_with_a_kill_in_the_middle(browser, tmp_path):
    with running(tmp_path, "--port", 0) as link:
        page, trouble = visited(browser, link, 1280)
        assert "key" not in page.url
        assert_accessible(page)
        page.evaluate(DROP, ["Tender.xlsx", base64.b64encode(workbook_bytes(Bids=TENDER)).decode()])
        page.click("text=The options are the columns")
        page.wait_for_selector("text=The table as it was read")
        assert_accessible(page)
        page.click("text=Yes, start the questions")
        answer(page, "A", 2)
        assert_accessible(page)
        by_keyboard(page, "Edit")
        page.fill("#cell-1-0", "36000")
        page.keyboard.press("Enter")
        saved(page)
        expect(page.locator("#outlook")).to_contain_text("Budget by Metro")
        assert_accessible(page)
        by_keyboard(page, "Committee")
        page.fill("[name=names]", "Ann")
        by_keyboard(page, "Make their links")
        invitation = page.input_value("#link-2")
        assert not trouble
        page.close()
    with running(tmp_path, "--port", urlsplit(link).port) as link:
        page, trouble = visited(browser, link, 820)  # a tablet
        page.click(".decisions a >> nth=0")
        assert page.input_value("#cell-1-0") == "36000"
        assert_accessible(page)
        by_keyboard(page, "Questions")
        expect(page.locator(".step")).to_contain_text("Question 3", timeout=PATIENCE)
        answer(page, "A")
        page.fill("#cell-4-0", "20000")
        page.keyboard.press("Enter")
        expect(page.locator(".trial")).to_contain_text("come first", timeout=PATIENCE)
        assert_accessible(page)
        by_keyboard(page, "Invite a committee")
        page.wait_for_selector("text=1 of 2 finished")
        member, members_trouble = visited(browser, invitation, 360)
        assert_accessible(member)
        member.goto(f"{invitation}/questions")
        assert_accessible(member)
        answer(member, "B")
        page.wait_for_selector("text=2 of 2 finished")
        page.wait_for_selector("text=Fairest to the worst-off member")
        assert_accessible(page)
        by_keyboard(page, "Download")
        with page.expect_download() as download:
            page.click("button[value=group-report]")
        assert "Answers of Ann" in download.value.path().read_text(encoding="utf-8")
        by_keyboard(page, "Study")
        page.fill("#consent", "We keep your answers.")
        assert_accessible(page)
        page.click("text=Launch the study")
        with page.context.expect_page() as tab:
            page.click("text=Open the owner's pages")
        expect(tab.value.locator("main")).to_contain_text("Started", timeout=PATIENCE)
        assert not trouble and not members_trouble
    assert weighup.load(tmp_path / "Tender.yaml").to_dict()["study"]["consent"] == "We keep your answers."
    assert len(weighup.group(tmp_path / "Tender-answers", problem=tmp_path / "Tender.yaml").members) == 2


def test_the_editor_by_keyboard_and_beside_another_program(browser, tmp_path):
    (path := tmp_path / "flats.yaml").write_text(FLATS, encoding="utf-8")
    with running(tmp_path, "flats.yaml", "--port", 0) as link:
        page, trouble = visited(browser, link, 1280)
        by_keyboard(page, "Add an option")
        expect(page.locator("#option-3")).to_be_focused(timeout=PATIENCE)
        page.evaluate(PASTE, "Dock\t900\t70\tfair\n")
        page.wait_for_selector("#outlook >> text=Dock")
        assert "Dock: {Rent: 900, Area: 70, Light: fair}" in path.read_text(encoding="utf-8")
        page.keyboard.press("Control+z")
        expect(page.locator("#option-3")).to_have_value("Option 4", timeout=PATIENCE)
        page.keyboard.press("Control+z")
        expect(page.locator("#option-3")).to_have_count(0, timeout=PATIENCE)
        page.keyboard.press("Control+Y")  # as with Caps Lock on
        expect(page.locator("#option-3")).to_have_count(1, timeout=PATIENCE)
        page.keyboard.press("Control+z")
        expect(page.locator("#option-3")).to_have_count(0, timeout=PATIENCE)
        assert path.read_text(encoding="utf-8") == FLATS
        page.fill("#cell-0-1", "55")
        page.click(".views >> text=Criteria")  # at once, so the change must be saved on the way
        page.fill("#criterion-1-branch", "Home")
        page.keyboard.press("Tab")
        page.wait_for_selector("#branch-0-name")
        assert_accessible(page)
        assert not trouble and "Area: 55" in path.read_text(encoding="utf-8")
        path.write_text(FLATS, encoding="utf-8")
        expect(page.locator("#trouble")).to_contain_text("another tab or program", timeout=PATIENCE)
        page.fill("#criterion-0-unit", "$")
        page.keyboard.press("Enter")
        expect(page.locator("#trouble")).to_contain_text("was not saved", timeout=PATIENCE)
        assert page.input_value("#criterion-0-unit") == "$" and path.read_text(encoding="utf-8") == FLATS
        page.close()


def test_from_blank_by_paste_and_remedies_through_a_stop(browser, tmp_path):
    with running(tmp_path, "--port", 0) as link:
        page, _ = visited(browser, link, 1280)
        page.click("text=Start from blank")
        page.focus("#option-0")
        page.evaluate(PASTE, "Bus\t41,000\t1\nTram\t38,500\t2\nTrain\t50,000\t0\n")
        page.wait_for_selector("text=It means 41000")
        assert_accessible(page)
        by_keyboard(page, "It means 41000")
        page.wait_for_selector("text=Could win")
    expect(page.locator("#trouble")).to_contain_text("has stopped", timeout=PATIENCE)
    page.fill("#cell-0-0", "42000")
    page.keyboard.press("Enter")
    page.wait_for_selector("#cell-0-0[aria-invalid]")
    with running(tmp_path, "--port", urlsplit(link).port) as link:
        page.context.request.get(link)
        saved(page)
        assert "42000" in (tmp_path / "New-decision.yaml").read_text(encoding="utf-8")
        page.fill("#cell-0-0", "43000")
        page.click("text=Answer the questions", delay=400)  # the save ends while the button is down
        page.wait_for_selector(".prompt")
        page.close()


def test_a_diagrams_pages(browser, tmp_path):
    with running(tmp_path, "picnic", "--port", 0) as link:
        page, trouble = visited(browser, link, 1280)
        page.wait_for_selector("figure img")
        page.get_by_label("Weather").select_option("wet")
        page.wait_for_selector("text=Already known")
        assert_accessible(page)
        by_keyboard(page, "What to ask about")
        page.uncheck("#utility-0-asked")
        expect(page.locator("#utility-0-fixed")).to_have_value("0.8", timeout=PATIENCE)
        assert_accessible(page)
        by_keyboard(page, "Wording")
        page.wait_for_selector("#best-description")
        assert_accessible(page)
        assert not trouble
        page.close()

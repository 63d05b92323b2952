"""What leaves the workbench: reports, workbooks and an offline aid."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

from flask import Blueprint, Response, abort, redirect, request, send_file, url_for

from weighup.api.pages import workbook_of
from weighup.files.offers import variants
from weighup.files.translations import open_language
from weighup.language import speaking
from weighup.methods import settings_for
from weighup.presentation.aid.page import build_aid
from weighup.presentation.group.page import group_page
from weighup.presentation.numbers import joined
from weighup.presentation.report.interviews import interview_page
from weighup.presentation.report.page import Page
from weighup.progress import CountProgress
from weighup.workbench.decision import DecisionFile
from weighup.workbench.folder import answers_folder, safe_stem
from weighup.workbench.jobs import WaitingError
from weighup.workbench.web.asking import own_sitting
from weighup.workbench.web.committee import group_view
from weighup.workbench.web.layout import bench, decision_named, page
from weighup.workbench.web.study_form import LANGUAGES

routes = Blueprint("share", __name__)


class Product(NamedTuple):
    noun: str
    suffix: str


PRODUCTS = {
    "report": Product("the report", ".html"),
    "workbook": Product("the workbook", ".xlsx"),
    "group-report": Product("the committee's report", ".html"),
    "group-workbook": Product("the committee's workbook", ".xlsx"),
    "aid": Product("the offline aid", ".html"),
}


@routes.get("/d/<name>/share")
def share(name: str) -> str:
    decision = decision_named(name)
    has_group = len(bench().roll(decision)) > 1
    answers = answers_folder(decision.path).name
    unmarked = [each.name for each in decision.problem.decision.model.criteria if each.may_be_risk]
    return page(
        "share.html",
        unmarked=unmarked and joined(unmarked),
        problem=decision.problem,
        has_group=has_group,
        languages=LANGUAGES,
        answers=answers,
    )


@routes.get("/d/<name>/view/<any(report, 'group-report'):kind>")
def view(name: str, kind: str) -> Response:
    """The very report that can be downloaded, with a way back under its header."""
    top, header_end, rest = _made(decision_named(name), kind).partition(b"</header>")
    way_back = page("way_back.html", is_group=kind.startswith("group")).encode(errors="replace")
    return Response(top + header_end + way_back + rest, mimetype="text/html")


@routes.get("/d/<name>/download")
def download(name: str) -> Any:
    """A download leaves the page as it is, so long work moves to a page that can say when it is ready."""
    decision, kind = decision_named(name), request.args.get("kind", "")
    try:
        content = _made(decision, kind)
    except WaitingError:
        return redirect(url_for(".prepare", name=name, kind=kind, language=request.args.get("language")), 303)
    file = f"{safe_stem(decision.path.stem, 'decision')}-{kind}{PRODUCTS[kind].suffix}"
    return send_file(BytesIO(content), as_attachment=True, download_name=file)


@routes.get("/d/<name>/prepare")
def prepare(name: str) -> str:
    kind = request.args.get("kind", "")
    _made(decision_named(name), kind)
    address = url_for(".download", name=name, kind=kind, language=request.args.get("language"))
    return page("ready.html", noun=PRODUCTS[kind].noun, address=address)


def _made(decision: DecisionFile, kind: str) -> bytes:
    code = request.args.get("language", "en")
    if kind not in PRODUCTS or code not in LANGUAGES:
        abort(404)
    language = open_language(code)
    problem = decision.problem
    subject: object = problem  # what the product depends on, so that it is made only once
    report: Callable[[], Page] | None = None
    if kind.startswith("group"):
        subject = conclusions = group_view(decision).conclusions
        report = partial(group_page, conclusions)
    elif kind != "aid":
        sitting = own_sitting(decision)
        stage, name = sitting.stage, sitting.core.name
        subject = (stage, name)
        report = partial(interview_page, stage, name)

    def work(progress: CountProgress) -> bytes:
        if not report:
            problems, offers = variants(problem, {})
            return build_aid(problems, offers, settings_for(problem, {}), language, progress).html.encode()
        with speaking(language):
            found = report()
        if kind.endswith("workbook"):
            return workbook_of(found)
        return found.html(progress).encode(errors="replace")

    return bench().jobs.result((kind, subject, code), f"Making {PRODUCTS[kind].noun}", work)

from support import run

STONES = """\
criteria:
  Sepsis: {worst: 4%, best: 0%RISK}
  Stone gone: {worst: 40%, best: 100%}
options:
  Wait: {Sepsis: 0.2%, Stone gone: 48%}
  Operate: {Sepsis: 1.5%, Stone gone: 92%}
"""


def published(folder, text, *more):
    (folder / "stones.yaml").write_text(text, encoding="utf-8")
    done = run("publish", "stones.yaml", "--max-questions", "1", "-o", "aid.html", *more)
    assert done.exit_code == 0, done.stderr
    return done.stderr


def test_an_author_is_told_what_patients_would_miss(folder):
    advice = published(folder, STONES.replace("RISK", ""))
    assert "Percentages are shown for 'Sepsis', 'Stone gone'." in advice and "names no sources" in advice
    marked = STONES.replace("best: 100%", "best: 100%, risk: false") + "about: {Sources: Invented}"
    advice = published(folder, marked.replace("RISK", ", risk: true"))
    assert "Percentages are shown" not in advice and "names no sources" not in advice


def test_an_author_is_told_how_to_get_dots_for_a_small_risk(folder):
    small = STONES.replace("1.5%", "0.5%")
    assert "show 'Sepsis' out of more than 1,000" in published(folder, small.replace("RISK", ", risk: true"))
    assert "too many for dots" not in published(folder, small.replace("RISK", ", risk: true, step: 0.1%"))

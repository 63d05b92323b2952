"""A problem, in words."""

from typing import Any

from weighup.language import _
from weighup.presentation.blocks import Block
from weighup.presentation.descriptions import description_of
from weighup.presentation.given import given_sentences
from weighup.presentation.levels import direction_text
from weighup.presentation.numbers import number
from weighup.problem import Problem

MOST_LISTED = 30  # names; nobody reads a longer list


def introduction(problem: Problem) -> list[Block]:
    """What was understood."""
    options, grid = description_of(problem).understood()
    sentences = [problem.description, *options]
    for name, parameter in problem.parameters.items():
        value = parameter.value if isinstance(parameter.value, str) else number(parameter.value)
        sentences.append(f"{parameter.description or name}: {value}.")
    sentences += given_sentences(problem)
    sentences += [*remarks(problem), problem.about.get("Intended use", "")]
    return [Block(problem.title, [sentence.strip() for sentence in sentences if sentence], grid)]


def remarks(problem: Problem) -> list[str]:
    """Its notes, with how to overrule each that is a guess."""
    advice = {guess.note: guess.advice for guess in problem.guesses}
    return [f"{note} {advice.get(note, '')}".strip() for note in problem.notes]


def reading_blocks(problem: Problem) -> list[Block]:
    """The least that every command must say about a file."""
    grid = description_of(problem).understood()[1]
    return [Block("How the problem was read", remarks(problem), grid)] if grid or problem.notes else []


def reading_as_dict(problem: Problem) -> dict[str, Any]:
    """The directions, guesses and notes, for JSON."""
    guessed = {guess.note for guess in problem.guesses}
    return {
        "directions": {
            criterion.name: direction_text(criterion) for criterion in problem.decision.model.criteria
        },
        "guesses": [guess.to_dict() for guess in problem.guesses],
        "notes": [note for note in problem.notes if note not in guessed],
    }


def option_names(*problems: Problem) -> list[str]:
    """Those that are open in any of them, since a deal-breaker can depend on the person."""
    options = list(
        dict.fromkeys(option for each in problems for option in description_of(each).option_names())
    )
    more = len(options) - MOST_LISTED
    return [*options[:MOST_LISTED], _("{count} more").format(count=more)] if more > 0 else options

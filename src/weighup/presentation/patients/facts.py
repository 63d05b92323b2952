"""What a printed result must say about the problem itself."""

from weighup.language import _
from weighup.presentation.blocks import Block
from weighup.presentation.descriptions import description_of
from weighup.presentation.numbers import joined, number, quantity
from weighup.problem import Parameter, Problem


def fact_blocks(problem: Problem) -> list[Block]:
    """What was entered about the person, what was ruled out, and the sources."""
    used = [_parameter_text(name, each) for name, each in problem.parameters.items()]
    entered = problem.document.get("set") or {}
    used += [f"{name}: {value}." for name, value in entered.items() if name not in problem.parameters]
    ruled_out: dict[str, list[str]] = {}
    for option, rule in description_of(problem).ruled_out.items():
        ruled_out.setdefault(rule, []).append(option)
    sentence = _("Ruled out beforehand, because of “{rule}”: {options}.")
    used += [sentence.format(rule=rule, options=joined(options)) for rule, options in ruled_out.items()]
    about = [f"{heading}: {text.strip()}" for heading, text in problem.about.items()]
    blocks = [Block(_("What this is based on"), used), Block(_("About this page"), about, is_folded=True)]
    return [block for block in blocks if block.sentences]


def _parameter_text(name: str, parameter: Parameter) -> str:
    value = _value_text(parameter)
    labels = [label for label, offered in parameter.offer if offered == parameter.written]
    if labels and labels[0].casefold() not in (value.casefold(), parameter.written.casefold()):
        value = _("{label} (the figures are for {value})").format(label=labels[0], value=value)
    return f"{parameter.description or name}: {value}."


def _value_text(parameter: Parameter) -> str:
    if isinstance(parameter.value, str):
        return parameter.value
    return quantity(100 * parameter.value, "%") if "%" in parameter.written else number(parameter.value)

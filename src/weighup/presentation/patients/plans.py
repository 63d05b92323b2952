"""A strategy in a patient's words, where its author has not said how a node is to be spoken of."""

import re
from collections.abc import Sequence

from weighup.decisions.diagrams.network import Network, Node
from weighup.decisions.diagrams.steps import Step
from weighup.decisions.diagrams.strategies import Phrasing, Strategy
from weighup.language import _

# An option's words are the author's, so these are matched whatever language the page is in.
YES = {"yes", "true", "ja"}
NO = {"no", "false", "none", "nein", "keine"}
ANSWERS = (YES | NO) - {"none", "keine"}  # a node with only these states is a question
GERMAN = {"ja", "nein", "keine"}  # its nouns keep their capitals
# These say nothing without the name of their decision, as in "high dose", "surgery later" and "plan B".
BEFORE_NAME = re.compile(
    r"(very )?(low|medium|high|small|large|short|long|early|late)|half|full|standard|normal|old|new",
    re.IGNORECASE,
)
AFTER_NAME = re.compile(r"[\W\d]+|\w|now|later|never|on|off|both|all", re.IGNORECASE)
# A decision whose name begins with one is turned down with "do not", and any other with "no".
VERBS = re.compile(
    "accept|admit|apply|buy|continue|discharge|do|drill|give|go|have|inject|invest|keep|launch|operate|prescribe|refer|"
    "remove|repeat|replace|retest|screen|sell|start|stay|stop|switch|take|treat|try|use|vaccinate|wait"
)


class PlainPhrasing(Phrasing):
    """“Treat: yes” becomes “treat”, and “Test: scan” becomes “scan”."""

    def __init__(self, network: Network) -> None:
        self._decisions = network.decisions

    def action(self, decision: Node, options: tuple[int, ...]) -> str:
        if decision.says:
            return super().action(decision, options)
        return _(" or ").join(self.option(decision, decision.states[option]) for option in options)

    def test(self, node: Node, states: tuple[int, ...]) -> str:
        if node.says:
            return super().test(node, states)
        if node.is_decision:
            return _("you chose “{option}”").format(option=self.action(node, states))
        names = [node.states[state] for state in states]
        is_question = all(name.casefold() in ANSWERS for name in node.states)
        sentence = _("the answer to “{node}” is {states}") if is_question else _("{node} is {states}")
        return sentence.format(node=_spaced(node.name), states=_(" or ").join(map(_spaced, names)))

    def option(self, decision: Node, option: str) -> str:
        """So that it can stand alone."""
        word, name = option.casefold(), _spaced(decision.name).rstrip("?")
        subject = name if word in GERMAN else _uncapitalised(name)
        is_verb = bool(VERBS.fullmatch(subject.split(" ")[0]))
        if word in YES:
            return subject
        if word in NO and is_verb:
            return _("do not {action}").format(action=subject)
        if word in NO:
            return _("no {thing}").format(thing=subject)
        if BEFORE_NAME.fullmatch(option) and not is_verb:
            return f"{option} {subject}"
        if BEFORE_NAME.fullmatch(option) or AFTER_NAME.fullmatch(option):
            return f"{subject} {option}"
        is_shared = sum(option in each.states for each in self._decisions) > 1
        return f"{_spaced(option)} ({name})" if is_shared else _spaced(option)


def plain_steps(plan: Strategy) -> list[str]:
    """What it does at each decision that leaves a choice."""
    phrasing = PlainPhrasing(plan.network)
    steps: list[str] = []
    for name in plan.rules:
        text = "; ".join(plan.clauses(name, phrasing=phrasing))
        if steps and _ignores_findings(plan, plan.steps[name]):
            text = _("{action}, whatever is found").format(action=text)
        steps.append(text)
    return steps


def in_turn(steps: Sequence[str]) -> str:
    """Steps as one text."""
    return _("; next, ").join(steps)


def _ignores_findings(plan: Strategy, step: Step) -> bool:
    """Whether it does one thing, although something may have turned out in several ways by then."""
    return len(step.rules) == 1 and any(
        not plan.network.nodes[node].is_decision and len(set(states.tolist())) > 1
        for node, states in step.situations.states.items()
    )


def _spaced(name: str) -> str:
    """Other tools allow no spaces in a name."""
    return name.replace("_", " ")


def _uncapitalised(name: str) -> str:
    """An abbreviation such as MRI keeps its capitals."""
    return name[0].lower() + name[1:] if name[1:2].islower() else name

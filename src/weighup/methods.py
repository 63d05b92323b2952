"""The policies, by the names that users know them by."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from weighup.errors import InputError, listed, unknown
from weighup.papers.chajewska.policy import Chajewska
from weighup.papers.valkenhoef.policy import Valkenhoef
from weighup.policies.auto.policy import Auto
from weighup.policies.base import Policy
from weighup.policies.settings import Settings
from weighup.problem import Problem

METHODS: dict[str, type[Policy[Any]]] = {"auto": Auto, "chajewska": Chajewska, "valkenhoef": Valkenhoef}


def settings_from(stated: Mapping[str, Any]) -> Settings:
    """The chosen method's. Another method's setting may be given too, but only at its default."""
    method = stated.get("method", "auto")
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(unknown("method", method, METHODS))
    own = {field.name for field in fields(METHODS[method].SETTINGS)}
    others = {
        field.name: (name, field.default) for name, each in METHODS.items() for field in fields(each.SETTINGS)
    }
    for key in stated.keys() - own:
        if key not in others:
            raise InputError(unknown("setting", key, others))
        owner, default = others[key]
        if stated[key] != default:
            raise InputError(f"the setting {key} applies only to the method {owner!r}")
    return METHODS[method].SETTINGS(**{key: value for key, value in stated.items() if key in own})


def settings_for(problem: Problem, stated: Mapping[str, Any]) -> Settings:
    """With the problem's usual goal, unless one is stated."""
    goal = stated.get("goal")
    return settings_from({**stated, "goal": problem.GOALS[0] if goal is None else goal})


def policy_for(problem: Problem, settings: Settings) -> Policy[Any]:
    """Raises InputError if the goal or the method does not suit the problem."""
    for what, chosen, offered in [
        ("goal", settings.goal, problem.GOALS),
        ("method", settings.method, problem.METHODS),
    ]:
        if chosen not in offered:
            raise InputError(f"the {what} {chosen!r} does not suit a {problem.NOUN}; use {listed(offered)}")
    problem.check_can_ask()
    return METHODS[settings.method](problem, settings)

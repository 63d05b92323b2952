"""Finds what a package's modules declare, so that a new module needs no entry in any list."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any


@cache
def declared(package: str, name: str) -> tuple[Any, ...]:
    """The items of every module's tuple of that name, in the order of the modules' names."""
    modules = sorted(module.name for module in iter_modules(import_module(package).__path__))
    return tuple(
        item for module in modules for item in getattr(import_module(f"{package}.{module}"), name, ())
    )

"""The language of the text being written. It is per thread, so one server can speak several."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Language:
    code: str = "en"
    texts: Mapping[str, str] = field(default_factory=dict)
    marks: str = ",."  # for thousands, and the decimal one
    direction: str = "ltr"
    credit: str = ""  # who or what translated it


current: ContextVar[Language] = ContextVar("language", default=Language())  # noqa: B039 (it is frozen)


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = current.set(language)
    try:
        yield
    finally:
        current.reset(token)


def _(text: str) -> str:
    return current.get().texts.get(text, text)


def local_digits(text: str) -> str:
    """A number written with English marks, in the current language's."""
    return text.translate(str.maketrans(",.", current.get().marks))

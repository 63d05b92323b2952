"""The pieces that a page of text is made of, whatever shows it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Grid:
    """A table whose first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    shares: Mapping[int, Sequence[float]] = field(default_factory=dict)  # from 0 to 1, by column, for bars


@dataclass(frozen=True)
class Picture:
    """As data URLs."""

    svg: str
    png: str


@dataclass(frozen=True)
class Branch:
    """A line of an outline."""

    text: str
    below: Sequence["Branch"] = ()


@dataclass(frozen=True)
class Block:
    """A titled piece of a page."""

    title: str
    sentences: Sequence[str] = ()
    grid: Grid | None = None
    picture: Picture | None = None
    outline: Sequence[Branch] = ()
    is_folded: bool = False  # on a screen, until it is asked for


def plain(blocks: Sequence[Block]) -> str:
    """As text, without the pictures."""
    return "\n\n".join("\n".join(_lines(block)) for block in blocks)


def _lines(block: Block) -> Iterator[str]:
    yield from filter(None, [block.title, *block.sentences])
    yield from indented(block.outline)
    if block.grid:
        rows = [block.grid.header, *block.grid.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def indented(branches: Sequence[Branch]) -> Iterator[str]:
    """A line for each branch, below its parent's."""
    for branch in branches:
        yield branch.text
        yield from (f"  {line}" for line in indented(branch.below))


class Shown:
    """Something that prints as blocks of text."""

    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return plain(self.blocks())

    def _repr_html_(self) -> str:
        from weighup.presentation.html import part

        return str(part("notebook", part("blocks", self.blocks())))

"""ShapeScaffolder's shape-oriented text graph: a node for each thing named, with attributes and relations."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image


class Modifier(NamedTuple):
    """`meaning` is the glossary's, such as "height more", or else the word. An exact size has `metres`."""

    word: str
    meaning: str
    negated: bool = False
    metres: float | None = None

    def __str__(self) -> str:
        return "not " * self.negated + self.word


@dataclass
class Node:
    """All mentions of one thing. If `negated`, the shape does not have it."""

    lemma: str
    meaning: str
    modifiers: list[Modifier] = field(default_factory=list)
    count: int | None = None
    negated: bool = False

    @property
    def attributes(self) -> list[str]:
        return list(map(str, self.modifiers))

    def __str__(self) -> str:
        return "no " * self.negated + f"{self.count} x " * (self.count is not None) + self.lemma


class Relation(NamedTuple):
    """By the places of its nodes: `head` has, or is on, under or between, `tail`."""

    head: int
    name: str
    tail: int


@dataclass
class TextGraph:
    """`nodes[0]` is the whole shape; its meaning is empty if no word names it. `unknown` words are in no node."""

    nodes: list[Node]
    relations: list[Relation]
    unknown: list[str]

    @property
    def root(self) -> Node:
        return self.nodes[0]

    def __getitem__(self, name: str) -> Node:
        """By lemma or meaning."""
        for node in self.nodes:
            if name in (node.lemma, node.meaning):
                return node
        raise KeyError(f"The graph has no {name!r}, only {', '.join(node.lemma for node in self.nodes)}.")

    def summary(self) -> str:
        """As in "table (low, round); 3 x leg"."""
        return "; ".join(
            f"{node} ({', '.join(node.attributes)})" if node.modifiers else str(node) for node in self.nodes
        )

    def picture(self) -> Image:
        from shapewalk_hf.description.drawing import draw_graph

        return draw_graph(self)

    def _repr_png_(self) -> bytes:
        from shapewalk_hf.geometry.render import png

        return png(self.picture())

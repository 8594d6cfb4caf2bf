"""A description as the network reads it: a row of items, each a bag of meanings."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from torch import Tensor, nn

from shapewalk_hf.description.colours import NAMES
from shapewalk_hf.description.glossaries import default_glossaries
from shapewalk_hf.description.graph import Node, TextGraph
from shapewalk_hf.description.kinds import KINDS
from shapewalk_hf.description.parsing import text_graphs
from shapewalk_hf.description.terms import terms_of
from shapewalk_hf.description.wishes import kind_of, subject_of
from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.models.attention import Attention, FeedForward
from shapewalk_hf.models.scaffolder.configuration import ScaffolderConfig

MOST_ITEMS = {"graph": 10, "word": 48}
BAG = 8
Items = list[list[str]]


def items_of(descriptions: Iterable[str], attention: str) -> Iterator[Items]:
    """Synonyms share a meaning in either form, so that the two differ only in structure."""
    if attention == "graph":
        return map(graph_items, text_graphs(descriptions))
    rows = terms_of(descriptions, default_glossaries())
    return (
        [[_plain(term.meaning), *_categories(term.meaning)] for term in terms if term.kind != "other"] for terms in rows
    )


def graph_items(graph: TextGraph) -> Items:
    return [[meaning for _, meaning in item] for item in _worded_items(graph)]


def with_a_colour(items: Items, config: ScaffolderConfig) -> Items:
    """The usual one, if the whole shape is given none. Left to guess, the network would paint it in patches."""
    whole = items[:1] if config.attention == "graph" else items
    if any(meaning.startswith("colour ") for item in whole for meaning in item):
        return items
    usual = f"colour {NAMES[0]}"
    return [[usual, *items[0]], *items[1:]] if config.attention == "graph" else [[usual], *items]


def unread_words(graph: TextGraph, config: ScaffolderConfig) -> tuple[str, ...]:
    """Those that the network has no embedding for."""
    known, by_graph = numbering(config.vocabulary), config.attention == "graph"
    unread = [word for item in _worded_items(graph) for word, meaning in item if by_graph and meaning not in known]
    sizes = [modifier.word for node in graph.nodes for modifier in node.modifiers if modifier.metres is not None]
    return tuple(dict.fromkeys([*unread, *sizes, *graph.unknown]))


def _worded_items(graph: TextGraph) -> list[list[tuple[str, str]]]:
    """For each node, its words and their meanings. The whole shape comes first."""
    category, kind = kind_of(graph)
    names = [subject_of(graph, index, category) for index in range(len(graph.nodes))]
    items = [
        [(str(node), f"{'no ' * node.negated}{name}"), *_attributes(node, name)]
        for node, name in zip(graph.nodes, names, strict=True)
    ]
    items[0][:1] = (graph.root.lemma, kind), (category, f"a {category}")
    return items


def _attributes(node: Node, name: str) -> Iterator[tuple[str, str]]:
    """Each is joined to its node's name, for a tall back is not a tall chair. Only a colour is the same anywhere."""
    coloured = any(modifier.meaning.startswith("colour ") for modifier in node.modifiers)
    for modifier in node.modifiers:
        if modifier.metres is None and not (coloured and modifier.meaning.startswith("material ")):
            meaning = "not " * modifier.negated + _plain(modifier.meaning)
            yield str(modifier), meaning if meaning.startswith("colour ") else f"{name}: {meaning}"
    if node.count is not None:
        yield str(node), f"{name}: {node.count}"


def _plain(meaning: str) -> str:
    return meaning.replace("material ", "colour ")


def _categories(meaning: str) -> list[str]:
    return [f"a {category}" for category, kinds in KINDS.items() if meaning in kinds]


@cache
def numbering(vocabulary: str) -> dict[str, int]:
    return {meaning: number for number, meaning in enumerate(vocabulary.split("|"), 1)}


def encoded(items: Items, config: ScaffolderConfig) -> Ints:
    """(items, BAG) numbers, padded with 0. Meanings that it never met are left out."""
    known, numbers = numbering(config.vocabulary), np.zeros((MOST_ITEMS[config.attention], BAG), np.int16)
    bags = [bag for item in items if (bag := [known[meaning] for meaning in item if meaning in known][:BAG])]
    for row, bag in zip(numbers, bags, strict=False):
        row[: len(bag)] = bag
    return numbers


class TextNetwork(nn.Module):
    """A transformer over the items. Only words have an order."""

    def __init__(self, config: ScaffolderConfig) -> None:
        super().__init__()
        width = config.width
        self.meanings = nn.Embedding(len(numbering(config.vocabulary)) + 1, width, padding_idx=0)
        self.places = nn.Embedding(MOST_ITEMS["word"], width) if config.attention == "word" else None
        self.blocks = nn.ModuleList(Attending(width) for _ in range(2))

    def forward(self, items: Tensor) -> tuple[Tensor, Tensor]:
        """(B, L, W) features, and a (B, 1, 1, L) bias that hides the padding."""
        items = items[:, : max(int(items.any(dim=2).sum(dim=1).max()), 1)].long()
        tokens = self.meanings(items).sum(dim=2)
        tokens = tokens if self.places is None else tokens + self.places.weight[: items.shape[1]]
        padding = -1e4 * ~items.any(dim=2)[:, None, None]
        for block in self.blocks:
            tokens = block(tokens, tokens, padding)
        return tokens, padding


class Attending(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.attention, self.feed = Attention(width, 4), FeedForward(width, 1)

    def forward(self, tokens: Tensor, context: Tensor, padding: Tensor) -> Tensor:
        tokens = tokens + self.attention(self.norms[0](tokens), self.norms[1](context), padding.to(tokens.dtype))
        return tokens + self.feed(self.norms[2](tokens))

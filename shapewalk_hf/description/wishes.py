"""What a text graph asks of a program's parameters, through the same meanings that the editors use."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from shapewalk_hf.description.graph import Modifier, Node, TextGraph
from shapewalk_hf.description.kinds import KINDS, Settings
from shapewalk_hf.programs.parameters import Amount, Length, Value
from shapewalk_hf.programs.program import Program
from shapewalk_hf.understanding.glossary import meanings_of

STRUCTURE, DETAIL, OUTLINE, SIZE, EXACT = range(5)
BASES = ("pedestal", "sled", "cantilever", "crossed_legs", "trestles", "end_panels", "disc", "spokes")
FILLS = {
    "solid": "solid_back",
    "open": "open_back",
    "vertical": "slats",
    "horizontal": "rails",
    "crossed": "cross_back",
}
CHAIR_PARTS = ("seat", "arms", "cushion", "slats", "rails", "back")
FACTORS = {"thickness": (0.5, 2.0), "height": (0.62, 1.45), "width": (0.78, 1.35), "size": (0.8, 1.22)}
DECK_HEIGHTS = {"chair": (0.3, 0.74), "table": (0.42, 1.04)}
SHARES = {"roundness": 1.0, "taper": 0.65, "lean": 0.4, "splay": 0.2, "curve": 0.4}  # Of a range, for "more".
LONG = 1.7


class Wish(NamedTuple):
    """`settings` is given the values so far. Wishes are granted by `stage`, so that sizes follow structure."""

    words: str
    stage: int
    settings: Callable[[Settings], Settings]


def kind_of(graph: TextGraph) -> tuple[str, str]:
    """The category, and the kind within it. With no name for the whole, its parts decide."""
    for category, kinds in KINDS.items():
        if graph.root.meaning in kinds:
            return category, graph.root.meaning
    parts = {node.meaning for node in graph.nodes}
    if parts & {*CHAIR_PARTS, "top", "drawers", "shelf"} and not graph.root.meaning:
        return ("chair", "chair") if parts & set(CHAIR_PARTS) else ("table", "table")
    raise ValueError("Cannot tell what to make: name a chair, stool, table or desk, as in 'a low round table'.")


def subject_of(graph: TextGraph, index: int, category: str) -> str:
    """In the editors' words. What a vague name stands for depends on its attributes and neighbours."""
    node, deck = graph.nodes[index], "seat" if category == "chair" else "top"
    kinds = {modifier.meaning.removeprefix("kind ") for modifier in node.modifiers}
    near = {
        (name, graph.nodes[head if tail == index else tail].meaning)
        for head, name, tail in graph.relations
        if index in (head, tail)
    }
    on_legs = any(name == "between" or other == "legs" for name, other in near)
    on_back = category == "chair" and not on_legs
    match node.meaning if index else "whole":
        case "bars" | "slats" | "rails" if not on_back:
            return "stretchers"
        case "bars" | "slats" | "rails" if kinds & FILLS.keys():
            return FILLS[min(kinds & FILLS.keys())]
        case "bars":
            return "slats" if "back" in [each.meaning for each in graph.nodes] else "stretchers"
        case "stretchers" if on_back and any(other == "back" for _, other in near):
            return "rails"
        case "cross":
            return "cross_back" if on_back else "crossed_legs"
        case "panel":
            return "solid_back" if on_back else "end_panels"
        case "frame":
            return "open_back" if on_back and "open" in kinds else "legs"
        case "posts" if node.count == 1 or "central" in kinds:
            return "pedestal"
        case "legs" | "base" if node.count == 1 or kinds & {"central", "swivel"}:
            return "pedestal"
        case "top" | "seat":
            return deck
        case meaning:
            return str(meaning)


class Wishes:
    def __init__(self, graph: TextGraph, program: Program) -> None:
        self.graph, self.program, self.meanings = graph, program, meanings_of(program.category)
        self.deck = "seat" if program.category == "chair" else "top"

    def __iter__(self) -> Iterator[Wish]:
        """One for each word in the graph, but for colours. One that means nothing here has no settings."""
        for index, node in enumerate(self.graph.nodes):
            subject = subject_of(self.graph, index, self.program.category)
            if index and subject == "drawers" and node.count:  # How many decides where they go.
                yield Wish(f"{node.count} {node.lemma}s", STRUCTURE, self._counted(subject, node.count))
            if index:
                yield self._presence(subject, node)
            if index and subject != "drawers" and node.count is not None:
                yield Wish(f"{node.count} {node.lemma}s", DETAIL, self._counted(subject, node.count))
            for modifier in node.modifiers:
                if not modifier.meaning.startswith(("colour ", "material ")) and not node.negated:
                    whole_back = node.lemma.endswith(("back", "backrest")) and "kind" not in modifier.meaning
                    yield self._modified("back" if whole_back else subject, modifier)

    def _presence(self, subject: str, node: Node) -> Wish:
        words, feature = "no " * node.negated + node.lemma, self.meanings.features.get(subject)

        def settings(values: Settings) -> Settings:
            if subject in ("footrest", "stretchers") and not node.negated:
                if values["base"] in ("legs", "sled", "crossed"):
                    usual = "box" if values["base"] == "legs" else "ends"
                    return {"stretchers": usual if values["stretchers"] == "none" else values["stretchers"]}
                return {"has_foot_ring" if self.deck == "seat" else "has_beam": True}
            if feature is None or subject == "legs":  # Every shape has these, in some form.
                legs = (
                    subject == "legs"
                    and not node.negated
                    and values["base"] == "pedestal"
                    and node.count in (None, 3, 4)
                )
                present = subject in self.meanings.subjects and not node.negated
                return (
                    {"base": "legs"}
                    if legs
                    else {self.program.names[0]: values[self.program.names[0]]}
                    if present
                    else {}
                )
            if node.negated:
                return feature.off or {}
            name = next(iter(feature.on))
            return {name: values[name]} if feature.any_kind and values[name] != "none" else feature.on

        return Wish(words, STRUCTURE if subject in BASES or node.negated else DETAIL, settings)

    def _counted(self, subject: str, count: int) -> Callable[[Settings], Settings]:
        def settings(values: Settings) -> Settings:
            feature, base = self.meanings.features.get(subject), values["base"]
            if subject in ("legs", "casters") and base == "pedestal":
                return {"pedestal_foot": "star", "star_count": count}
            if subject == "legs" and count == 2 and self.deck == "top":
                return {"base": "trestle" if base == "legs" else base}
            if subject == "drawers" and count > (3 if self.graph.root.meaning == "desk" else 5) and not count % 2:
                return {"drawers": "both", "drawer_count": count // 2, "drawer_drop": 0.45}
            usual = {"pedestal": 1, "arms": 2, "end_panels": 2, "trestles": 2, "sled": 2, "cushion": 1, "solid_back": 1}
            if usual.get(subject) == count or (subject == "legs" and base != "legs" and count in (2, 4)):
                return {"base": base}
            return {feature.count: count} if feature and feature.count else {}

        return settings

    def _modified(self, subject: str, modifier: Modifier) -> Wish:
        quality, _, way = modifier.meaning.partition(" ")
        words, whole = str(modifier), subject in ("whole", self.deck)
        if modifier.metres is not None:
            return Wish(
                words, EXACT, lambda values: self._exactly(values, subject, quality, float(modifier.metres or 0))
            )
        if quality == "kind" or (quality == "softness" and way == "more" and (whole or subject == "back")):
            wanted = self._feature_for(subject, way if quality == "kind" else "padded")
            return self._presence(wanted, Node(modifier.word, wanted, negated=modifier.negated))._replace(words=words)
        if whole and (
            quality in ("outline", "roundness") or (self.deck == "top" and modifier.meaning == "length more")
        ):
            return Wish(words, OUTLINE, lambda values: {} if modifier.negated else self._outline(values, quality, way))
        if quality == "outline":
            quality, way = "roundness", "more" if way in ("circle", "oval") else "less"
        if way not in ("more", "less", "some") or modifier.negated:
            return Wish(words, SIZE, lambda values: {})
        return Wish(words, SIZE, lambda values: self._turned(values, subject, quality, way))

    def _feature_for(self, subject: str, kind: str) -> str:
        """That an adjective names: a solid back, turned legs. Without one, the subject is simply there."""
        if kind == "padded":
            return "back_cushion" if subject == "back" else "cushion"
        if subject == "back" and kind in FILLS:
            return FILLS[kind]
        if subject in (*FILLS.values(), "stretchers", "pedestal", "end_panels"):
            return subject
        named = {"swivel": "pedestal", "rolling": "casters", "cantilever": "cantilever", "folding": "crossed_legs"}
        if subject in ("legs", "base"):
            named |= {"turned": "turning", "crossed": "crossed_legs"}
        return "solid_arms" if (subject, kind) == ("arms", "solid") else named.get(kind, "")

    def _outline(self, values: Settings, quality: str, way: str) -> Settings:
        width, depth, roundness = (f"{self.deck}_{name}" for name in ("width", "depth", "roundness"))
        side = (float(values[width]) * float(values[depth])) ** 0.5
        even = {width: side, depth: side}
        long = (
            {width: side * LONG**0.5, depth: side / LONG**0.5}
            if self.deck == "top"
            else {width: side * 1.1, depth: side * 0.92}
        )
        rounds = {"circle": 1.0, "oval": 1.0, "more": 1.0, "some": 0.5}.get(way, 0.0)
        if quality == "length":
            return {width: side * 1.55, depth: side / 1.3}
        settings: dict[str, Value] = {roundness: rounds}
        if way in ("oval", "rectangle"):
            return settings | (long if float(values[width]) < 1.5 * float(values[depth]) else {})
        said = [modifier.meaning for node in self.graph.nodes for modifier in node.modifiers]
        stays_long = way in ("less", "some") or (way == "more" and {"length more", "outline oval"} & set(said))
        return settings if stays_long else settings | even

    def _turned(self, values: Settings, subject: str, quality: str, way: str) -> Settings:
        more = way != "less"
        supports = subject in ("legs", "base", "pedestal")
        if (quality == "height" and subject in ("whole", self.deck)) or (supports and quality in ("height", "length")):
            return {f"{self.deck}_height": DECK_HEIGHTS[self.program.category][more]}
        if (subject, quality) == ("whole", "size"):
            return {
                name: float(values[name]) * FACTORS["size"][more]
                for name in (f"{self.deck}_width", f"{self.deck}_depth")
            }
        if (subject, quality) == ("legs", "width"):
            quality = "thickness"
        settings: dict[str, Value] = {}
        for name, rises in self._dial(values, subject, quality, more):
            parameter = self.program.parameters[self.program.index(name)]
            assert isinstance(parameter, Amount)
            (low, high, _), now = parameter.limits, float(values[name])
            if isinstance(parameter, Length) and low > 0:
                factor = FACTORS.get(quality, FACTORS["width"])[rises]
                settings[name] = (max if rises else min)(factor * parameter.default, now * factor**0.4)
            else:
                share = SHARES.get(quality, 0.4) * (0.6 if way == "some" and subject != "legs" else 1)
                settings[name] = share * high if rises else max(low, 0.0) if low >= 0 or quality != "width" else low / 2
        return settings

    def _exactly(self, values: Settings, subject: str, quality: str, metres: float) -> Settings:
        if subject == "whole" and quality == "height" and self.deck == "seat" and values["has_back"]:
            return {"back_height": metres - float(values["seat_height"])}
        sides = f"{self.deck}_width", f"{self.deck}_depth"
        even = quality == "size" or (quality == "width" and self.deck == "top" and values[sides[0]] == values[sides[1]])
        if subject in ("whole", self.deck) and even:
            return dict.fromkeys(sides, metres)
        names = [name for name, _ in self._dial(values, subject, quality, True)]
        return (
            {names[0]: metres}
            if names and isinstance(self.program.parameters[self.program.index(names[0])], Length)
            else {}
        )

    def _dial(self, values: Settings, subject: str, quality: str, more: bool) -> list[tuple[str, bool]]:
        """The amounts that exist, each with whether it rises."""
        if (dial := self.meanings.dial(subject, quality)) is None:
            return []
        exists = self.program.existing(self.program.with_values(self.program.defaults, self._choices(values)))
        found = [(name.lstrip("-"), more != name.startswith("-")) for name in dial.names.split()]
        found = [(name, rises) for name, rises in found if exists[self.program.index(name)]]
        return found[:1] if dial.only_first else found

    def _choices(self, values: Settings) -> Settings:
        return {self.program.names[index]: values[self.program.names[index]] for index in self.program.discrete}

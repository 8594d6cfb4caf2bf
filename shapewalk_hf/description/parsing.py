"""From terms to the graph.

spaCy's dependencies say what a verb is about. They are unreliable on fragments and run-ons, so what stands directly
before a name, or after it, is settled by position.
"""

from collections.abc import Iterable, Iterator

from shapewalk_hf.description.glossaries import Glossaries, default_glossaries
from shapewalk_hf.description.graph import Modifier, Node, Relation, TextGraph
from shapewalk_hf.description.terms import Term, terms_of

SPATIAL = ("on", "under", "above", "between", "in")
IDLE_VERBS = ("make", "want", "need", "would", "like", "do", "paint", "give", "create", "generate", "come", "get")


def text_graph(description: str, glossaries: Glossaries | None = None) -> TextGraph:
    """The graph of a description of one shape."""
    return next(text_graphs([description], glossaries))


def text_graphs(descriptions: Iterable[str], glossaries: Glossaries | None = None) -> Iterator[TextGraph]:
    """`text_graph` for many, which is several times quicker."""
    return (_Builder(terms).graph() for terms in terms_of(descriptions, glossaries or default_glossaries()))


class _Builder:
    def __init__(self, terms: list[Term]) -> None:
        self.terms, self.nodes = terms, [Node("shape", "")]
        self.relations: list[Relation] = []
        self.unknown: list[str] = []
        self.mentions: dict[int, int] = {}  # From a term's place to its node's.
        self.claimed: set[int] = set()

    def graph(self) -> TextGraph:
        for place, term in enumerate(self.terms):
            if term.names_something:
                self._mention(place)
            elif term.kind in ("whole", "they", "which"):
                self.mentions[place] = self._antecedent(place)
        for place, term in enumerate(self.terms):
            if place not in self.claimed and place not in self.mentions:
                self._loose(place, term)
        linked = {relation.tail for relation in self.relations if relation.name == "have"}
        self.relations += [Relation(0, "have", index) for index in range(1, len(self.nodes)) if index not in linked]
        return TextGraph(self.nodes, list(dict.fromkeys(self.relations)), list(dict.fromkeys(self.unknown)))

    def _kind(self, place: int) -> str:
        return self.terms[place].kind if 0 <= place < len(self.terms) else "stop"

    def _mention(self, place: int) -> None:
        term, start = self.terms[place], self._phrase_start(place)
        lead = start - 1
        while self._kind(lead) == "article":
            lead -= 1
        if self._is_aside(place, lead):
            self.unknown += [term.text] * (term.kind == "parts")
            self.claimed |= {*range(start, place + 1)}
            return
        index = self._node_of(term)
        node, self.mentions[place] = self.nodes[index], index
        before = list(range(start, place))
        # In "red high back chair" only the nearest word is about the back.
        if (
            term.kind == "parts"
            and self._kind(self._phrase_end(place + 1)) == "roots"
            and self._kind(lead) != "relations"
        ):
            counted = [each for each in before if self._kind(each) in ("count", "negation")]
            own = before[before.index(counted[-1]) :] if counted else before[-1:]
            before, rest = own, before[: len(before) - len(own)]
            self._describe(self.nodes[0], [each for each in rest if self._kind(each) != "count"])
        self._describe(node, before)
        if term.kind == "parts" and self._is_denied(lead):
            node.negated = True
        if self._kind(lead) == "relations" or self._kind(lead := lead - 1) == "relations":
            self._relate(lead, index)

    def _is_aside(self, place: int, lead: int) -> bool:
        """It names something else: "like a throne", "to go with my desk"."""
        term = self.terms[place]
        other = term.kind == "roots" and self.nodes[0].meaning and self._kind(lead) == "relations"
        return (self._kind(lead) == "like" and lead > 2) or bool(
            other and self.terms[lead].text in ("for", "at", "with")
        )

    def _node_of(self, term: Term) -> int:
        if term.kind == "roots":
            root = self.nodes[0]
            # The first name stands, unless this one says more: "the chair is an armchair".
            if not root.meaning or term.meaning.endswith(root.meaning):
                root.lemma, root.meaning = term.lemma, term.meaning
            return 0
        if term.meaning not in [node.meaning for node in self.nodes]:
            self.nodes.append(Node(term.lemma, term.meaning))
        return [node.meaning for node in self.nodes].index(term.meaning)

    def _is_modifier(self, place: int) -> bool:
        if self._kind(place) == "other":
            token = self.terms[place].token
            return token.pos_ in ("ADJ", "NOUN", "PROPN", "ADV") or token.dep_ in ("amod", "compound")
        return self._kind(place) in ("adjectives", "common", "count", "length")

    def _phrase_start(self, place: int) -> int:
        """Where the modifiers directly before a name begin."""
        start = place
        while start - 1 not in self.claimed:
            joined = self._kind(start - 1) in ("and", "comma") and start < place and self._kind(start) == "adjectives"
            if self._is_modifier(start - 1):
                start -= 1
                if self._kind(start) == "count":
                    break
            elif joined and self._kind(start - 2) == "adjectives" and not self._is_predicate(start - 2):
                start -= 1
            else:
                break
        # In "the seat is red legs are black" and "legs thin", a word is about what came before it.
        if start < place and self._kind(start) == "adjectives" and self._kind(start - 1) in ("be", "parts", "roots"):
            ends_clause = self._kind(place + 1) == "be" or (self._kind(start - 1) == "be" and start + 1 < place)
            start += ends_clause and self.terms[place].kind == "parts"
        return start - (self._kind(start - 1) == "negation" and self.terms[start - 1].text == "no")

    def _phrase_end(self, place: int) -> int:
        while self._is_modifier(place) or self._kind(place) in ("negation", "parts"):
            place += 1
        return place

    def _is_predicate(self, place: int) -> bool:
        """It follows a name or a form of "to be", with only other adjectives between."""
        while self._kind(place) in ("adjectives", "and", "comma", "negation"):
            place -= 1
        return self._kind(place) in ("be", "parts", "roots")

    def _is_denied(self, lead: int) -> bool:
        """After "without", "doesn't have", or "no arms or"."""
        if self._kind(lead) == "and" and (earlier := self.mentions.get(lead - 1)) is not None:
            bare = self._kind(lead + 1) == "parts" and self._kind(lead + 2) != "be"
            bare = bare and " " not in self.terms[lead + 1].text.replace("arm rest", "").replace("back rest", "")
            return self.nodes[earlier].negated and (self.terms[lead].text == "or" or bare)
        if self._kind(lead) in ("relations", "other") and self.terms[lead].token.lemma_ in (
            "have",
            "need",
            "want",
            "get",
            "with",
        ):
            lead -= 1
        if denied := self._kind(lead) == "negation":
            self.claimed.add(lead)
        return denied and self.terms[lead].text not in ("instead of", "rather than")

    def _describe(self, node: Node, places: list[int]) -> None:
        for place in places:
            term = self.terms[place]
            if term.kind == "negation":
                node.negated = node is not self.nodes[0]
            elif term.kind == "count":
                node.count = int(term.text)
            elif place not in self.claimed and self._is_modifier(place):
                self._modify(node, place)
        self.claimed |= {*places}

    def _modify(self, node: Node, place: int) -> None:
        term, back = self.terms[place], place - 1
        while self._kind(back) == "other" and self.terms[back].token.pos_ == "ADV":
            back -= 1
        modifier = Modifier(term.text, term.meaning, self._kind(back) == "negation" and self.terms[back].text != "no")
        if term.kind == "length":
            measured = self.terms[place + 1] if self._kind(place + 1) == "adjectives" else None
            word, meaning = (f"{term.text} {measured.text}", measured.meaning) if measured else (term.text, "size more")
            modifier = Modifier(word, meaning, metres=float(term.meaning))
            self.claimed |= {place + 1} if measured else set()
        if modifier not in node.modifiers:
            node.modifiers.append(modifier)

    def _antecedent(self, place: int) -> int:
        """The whole shape is "it", "they" the last plural, and "which" whatever was named last."""
        earlier = [(self.terms[at], node) for at, node in self.mentions.items() if self.terms[at].names_something]
        if self._kind(place) == "they":
            earlier = [(term, node) for term, node in earlier if term.lemma != term.text]
        return earlier[-1][1] if earlier and self._kind(place) != "whole" else 0

    def _relate(self, place: int, tail: int) -> None:
        name, head = self.terms[place].meaning, self._topic(place, nearest=True)
        if name == "have" and head and self.terms[place].text != "with":
            head = self._topic(place)
        if head != tail and not (name in SPATIAL and not head and name != "on"):
            self.relations.append(Relation(head, name, tail))

    def _loose(self, place: int, term: Term) -> None:
        """A word that stands before no name."""
        token = term.token
        stated = (
            term.kind == "other"
            and (token.pos_ == "ADJ" or token.tag_ in ("VBG", "VBN"))
            and self._is_predicate(place - 1)
        )
        if term.kind in ("adjectives", "length") or (stated and token.lemma_ not in IDLE_VERBS):
            self._modify(self.nodes[self._topic(place)], place)
        elif term.kind == "common":
            self._modify(self.nodes[0], place)
        elif term.kind == "count" and self._kind(place + 2) == "they":  # "Four of them."
            self.nodes[self.mentions[place + 2]].count = int(term.text)
        elif term.kind in ("other", "count") and not (
            token.is_stop or token.is_punct or term.text == "s" or token.lemma_ in IDLE_VERBS
        ):
            self.unknown.append(term.text)

    def _topic(self, place: int, nearest: bool = False) -> int:
        """The node that a word is said of: its verb's subject, or else the last thing named in its clause."""
        verb = None
        for at in range(place - 1, -1, -1):
            kind, text = self._kind(at), self.terms[at].text
            if kind == "stop" or (
                verb is None
                and not nearest
                and (kind == "comma" or text in ("in", "painted"))
                and self._is_afterthought(at)
            ):
                return 0
            if (
                verb is None
                and (kind == "be" or self.terms[at].token.pos_ in ("VERB", "AUX"))
                and at not in self.mentions
            ):
                verb = at
            if at in self.mentions:
                subject = None if verb is None or nearest else self._subject(verb, at)
                owner = self._kind(at - 1) == "article" and self.terms[at - 2].text == "of" and at - 3 in self.mentions
                return subject if subject is not None else self.mentions[at - 3 if owner else at]
        return 0

    def _is_afterthought(self, place: int) -> bool:
        """As in "with thin legs, black" and "with arms in red", which are about the whole."""
        return not self._follows_be(place - 1)

    def _follows_be(self, place: int) -> bool:
        while self._kind(place) in ("adjectives", "and", "comma", "other", "negation"):
            place -= 1
        return self._kind(place) == "be"

    def _subject(self, verb: int, last_named: int) -> int | None:
        """In "it has four legs and is red", the legs are named last, but are not the subject."""
        if self._kind(verb - 1) not in ("and", "but", "comma"):
            return None
        token = self.terms[verb].token
        for head in (token, *token.ancestors):
            for child in (child for child in head.children if child.dep_.startswith("nsubj") and child.i < token.i):
                for place, node in self.mentions.items():
                    if self.terms[place].token == child:
                        return node
        return self.mentions[last_named] if self.terms[verb].text == "are" else 0

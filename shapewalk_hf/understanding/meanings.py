"""What a subject and an attribute stand for in a category's parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from shapewalk_hf.programs.parameters import Value


@dataclass(frozen=True)
class Dial:
    """Amounts that are turned together: those of `names` that exist. A leading `-` turns one the other way.

    Attributes:
        measure: What an exact amount refers to, if not the first amount: `PARTS.x`, `.y`, `.z`, `.top` or `.size`.
        in_proportion: All are scaled by the ratio of the first.
        only_first: The names are alternatives, of which the first that exists is turned.
        adds: A subject to add instead, if more is asked of what is not there.
    """

    names: str
    measure: str = ""
    in_proportion: bool = False
    only_first: bool = False
    adds: str = ""


@dataclass(frozen=True, eq=False)
class Feature:
    """Something that can be there or not.

    Attributes:
        on: Settings that bring it; the first is the one that matters, and the rest what it needs.
        off: Settings that take it away, if it can go without something else in its place.
        count: The parameter that says how many, if there is one.
        any_kind: It is there whenever `off` would change something.
    """

    on: Mapping[str, Value]
    off: Mapping[str, Value] | None = None
    count: str = ""
    any_kind: bool = False


def switch(name: str, count: str = "", **needs: Value) -> Feature:
    return Feature({name: True, **needs}, {name: False}, count)


@dataclass(frozen=True, eq=False)
class Meanings:
    """Keys list several subjects or attributes, between spaces. `aliases` are subjects that fall back on another."""

    dials: Mapping[str, Mapping[str, Dial | str]] = field(default_factory=dict)
    features: Mapping[str, Feature] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def _cells(self) -> dict[tuple[str, str], Dial]:
        return {
            (subject, attribute): Dial(dial) if isinstance(dial, str) else dial
            for subjects, row in self.dials.items()
            for subject in subjects.split()
            for attributes, dial in row.items()
            for attribute in attributes.split()
        }

    def dial(self, subject: str, attribute: str) -> Dial | None:
        for name in self._lineage(subject):
            for wanted in (attribute, "height", "length") if attribute == "shortness" else (attribute,):
                if (name, wanted) in self._cells:
                    return self._cells[name, wanted]
        return None

    def attributes(self, subject: str) -> list[str]:
        """Those that have a dial."""
        return list(dict.fromkeys(key[1] for key in self._cells if key[0] in self._lineage(subject)))

    @property
    def subjects(self) -> list[str]:
        return list(dict.fromkeys([*(subject for subject, _ in self._cells), *self.features, *self.aliases]))

    def _lineage(self, subject: str) -> list[str]:
        return [subject, *(self._lineage(self.aliases[subject]) if subject in self.aliases else ())]

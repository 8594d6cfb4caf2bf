"""Varied descriptions of a shape, each of which states only some of its facts. The templates are model-written."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from shapewalk_hf.language.templates import NUMBERS

# For a fact: the part that it is said of ("" for the whole), and adjectives for it.
ADJECTIVES = {
    "height=tall": ("", "tall|high"),
    "height=low": ("", "low|short|squat"),
    "width=wide": ("", "wide|broad"),
    "width=narrow": ("", "narrow"),
    "outline=round": ("deck", "round"),
    "outline=angular": ("deck", "square"),
    "top_thickness=thick": ("deck", "thick|chunky"),
    "top_thickness=thin": ("deck", "thin|slim"),
    "cushion=yes": ("deck", "padded|cushioned|upholstered"),
    "back_height=tall": ("back", "tall|high"),
    "back_height=low": ("back", "low|short"),
    "back_fill=panel": ("back", "solid|closed"),
    "back_fill=open": ("back", "open"),
    "leg_thickness=thick": ("legs", "thick|sturdy|chunky|fat"),
    "leg_thickness=thin": ("legs", "thin|slender|skinny"),
    **{
        f"leg_style={style}": ("legs", style) for style in ("round", "square", "tapered", "splayed", "curved", "turned")
    },
}
TABLE_OUTLINES = {
    ("round", "even"): "round|round|circular",
    ("round", "long"): "oval|elliptical",
    ("angular", "even"): "square",
    ("angular", "long"): "rectangular|rectangular|long rectangular",
}
THINGS = {
    "arms=yes": "arms|armrests|two armrests|arm rests",
    "arms=no": "no arms|no armrests",
    "back=no": "no back|no backrest",
    "back_fill=slats": "a slatted back|vertical slats|spindles|vertical bars in the back",
    "back_fill=rails": "a ladder back|horizontal rails|horizontal bars across the back",
    "back_fill=cross": "a cross back|an x-shaped back",
    "base=pedestal": "a pedestal base|a central column|a single leg|a pedestal",
    "base=sled": "a sled base|runners|sled legs",
    "base=cantilever": "a cantilever frame|a cantilevered base",
    "base=crossed": "crossed legs|x-shaped legs",
    "base=trestle": "trestles|a trestle base",
    "base=panels": "end panels|slab sides|solid side panels",
    "wheels=yes": "wheels|casters",
    "stretchers=yes": "stretchers|bars between the legs|rungs",
    "cushion=no": "no cushion",
    "shelf=yes": "a shelf|a lower shelf|a shelf underneath",
    "shelf=no": "no shelf",
    "drawers=no": "no drawers",
}
COUNTED = {"slats": "slats|vertical slats|spindles", "rails": "horizontal rails|horizontal bars", "drawers": "drawers"}
PART_NAMES = {"back": "back|backrest", "legs": "legs", "chair": "seat", "table": "top|tabletop|surface"}
SHADES = {"grey": "grey|gray", "blue": "blue|blue|navy", "beige": "beige|tan|cream", "brown": "brown|brown|wooden"}
OPENINGS = ("{a}", "{a}", "{bare}", "this is {a}", "it is {a}", "i want {a}")
# The rest are told more rarely: everything has some number of legs, and most things lack most parts.
CHANCES = {
    "colour": 0.75,
    "outline": 0.65,
    "height": 0.75,
    "arms=yes": 0.85,
    "arms=no": 0.35,
    "base": 0.8,
    "legs=3": 0.85,
}
CHANCES |= {
    "legs=4": 0.25,
    "leg_style": 0.2,
    "cushion=no": 0.04,
    "shelf=no": 0.04,
    "drawers=no": 0.05,
    "wheels=yes": 0.8,
}
USUAL_CHANCE = 0.4


class Caption(NamedTuple):
    text: str
    facts: list[str]


@dataclass
class _Plan:
    adjectives: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    things: list[str] = field(default_factory=list)
    leg_count: str = ""


def caption(facts: Set[str], rng: Random) -> Caption:
    values = dict(fact.split("=") for fact in sorted(facts, reverse=True))
    category, plan = values["category"], _Plan()
    stated = [f"category={category}"]
    for fact in rng.sample(sorted(facts), len(facts)):
        key = fact.partition("=")[0]
        if rng.random() < CHANCES.get(fact, CHANCES.get(key, USUAL_CHANCE)) and _add(plan, fact, values, rng):
            stated.append(fact)
    # Once the whole has a colour, a part that differs must be told.
    for key, part in (("top_colour", "deck"), ("leg_colour", "legs"), ("back_colour", "back")):
        if f"colour={values.get('colour')}" in stated and values.get(key, values["colour"]) != values["colour"]:
            plan.adjectives[part].append(_any(SHADES.get(values[key], values[key]), rng))
            stated.append(f"{key}={values[key]}")
    return Caption(_written(plan, _name(values, rng), values, rng), stated)


def _any(options: str, rng: Random) -> str:
    return rng.choice(options.split("|"))


def _add(plan: _Plan, fact: str, values: dict[str, str], rng: Random) -> bool:
    key, value = fact.split("=")
    number = rng.choice([value, NUMBERS[int(value)]]) if value.isdecimal() and int(value) < len(NUMBERS) else value
    if key == "outline" and values["category"] == "table":
        if words := TABLE_OUTLINES.get((value, values.get("proportion", ""))):
            plan.adjectives[rng.choice(["", "", "deck"])].append(_any(words, rng))
        return bool(words)
    if fact in ADJECTIVES:
        part, words = ADJECTIVES[fact]
        plan.adjectives["" if key == "outline" and rng.random() < 0.3 else part].append(_any(words, rng))
    elif fact in THINGS:
        plan.things.append(_any(THINGS[fact], rng))
    elif key in COUNTED and value.isdecimal():
        plan.things.append(f"{number} {_any(COUNTED[key], rng)}".removesuffix("s" * (value == "1")))
    elif key == "legs":
        plan.leg_count = number
    elif key == "colour":
        plan.adjectives[""].append(_any(SHADES.get(value, value), rng))
    else:
        return False
    return True


def _name(values: dict[str, str], rng: Random) -> str:
    """A narrower name, where it is true."""
    height, names = values.get("height"), [values["category"]] * 2
    if values["category"] == "table":
        plain = height is None and values.get("proportion") == "long"
        names += ["coffee table"] * 2 * (height == "low") + ["bar table", "pub table"] * (height == "tall")
        names += ["dining table", "kitchen table", "desk"] * plain + ["desk"] * 2 * (
            plain and values["drawers"] != "no"
        )
        names += ["side table", "end table"] * (height != "tall" and values.get("size") == "small")
    elif values["back"] == "no":
        names = ["stool", "stool", "stool", "backless chair", *["bar stool"] * 2 * (height == "tall")]
    else:
        names += ["armchair"] * 2 * (values["arms"] == "yes") + ["office chair"] * 3 * (values["wheels"] == "yes")
        names += ["bar stool", "stool"] * (height == "tall" and "back_height" in values)
        names += ["lounge chair"] * (height == "low" and values["cushion"] == "yes")
    return rng.choice(names)


def _written(plan: _Plan, name: str, values: dict[str, str], rng: Random) -> str:
    """Each thing goes into the opening phrase, or else into a sentence of its own."""
    apart, own = rng.choice([0.0, 0.0, 0.3, 0.7]), plan.adjectives.pop("", [])
    early = [word for word in own if rng.random() >= apart]
    later = [f"{rng.choice(['it', f'the {name}'])} is {word}" for word in own if word not in early]
    things, nouns = list(plan.things), {"deck": PART_NAMES[values["category"]], **PART_NAMES}
    if values["base"] == "pedestal":
        nouns["legs"] = "base"
    if plan.leg_count:
        plan.adjectives.setdefault("legs", [])
    for part, words in plan.adjectives.items():
        noun, count = _any(nouns[part], rng), plan.leg_count * (part == "legs")
        if words and rng.random() < apart:
            later.append(
                f"{rng.choice(['the', 'its'])} {count} {noun} {'are' if noun == 'legs' else 'is'} {' and '.join(words)}"
            )
        else:
            phrase = " ".join([count, *words, noun]).strip()
            things.append(phrase if noun == "legs" else _with_article(phrase))
    rng.shuffle(things)
    attached = [thing for thing in things if rng.random() >= apart]
    later += [_sentence(thing, rng) for thing in things if thing not in attached]
    bare = " ".join([*early, name])
    opening = rng.choice(OPENINGS).format(a=_with_article(bare), bare=bare)
    if attached:
        opening += f" with {', '.join(attached[:-1])}{' and ' * (len(attached) > 1)}{attached[-1]}"
    sentences = [" ".join(sentence.split()) for sentence in (opening, *rng.sample(later, len(later)))]
    if rng.random() < 0.5:
        return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences).replace(" i ", " I ")
    return rng.choice([". ", ". ", ", ", " "]).join(sentences)


def _sentence(thing: str, rng: Random) -> str:
    if thing.startswith("no ") and thing.endswith("s") and rng.random() < 0.5:
        return f"it does not have {thing[3:]}"
    return f"it {rng.choice(['has', 'has', 'also has', 'comes with'])} {thing}"


def _with_article(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"

"""Numbers, units and words of degree. These are read by rule, so that an exact amount is met exactly."""

import re
from dataclasses import dataclass
from fractions import Fraction

from shapewalk_hf.language.templates import ADVERB, INTENSITIES
from shapewalk_hf.understanding.refusal import Refusal

LENGTH, SHARE, FACTOR, ANGLE, NUMBER = "length", "share", "factor", "angle", "number"

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = {word: value for value, word in enumerate([*_SMALL.split(), "seventeen", "eighteen", "nineteen"])}
_TENS = {
    word: 10 * tens
    for tens, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_METRES = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "inch": 0.0254, "ft": 0.3048}
_N = r"\d+(?:\.\d+)?"
UNIT = r"(?:mm|cm|dm|m|inch|ft)\b"
_MEASURED = r"(?= (?:\w+er|more|less|long|tall|high|wide|deep|thick|across|up|down|off|in \w+(?:th|ght))\b)"
_AFTER_A_LENGTH = r"(?=\s*(?:[,.!]|$|(?:and|to|on|per|above|from)\b))"
_COMPARED = "wid|narrow|broad|tall|high|low|short|long|deep|shallow|thick|thinn|slimm|bigg|larg|small"

# Applied in order, they leave digits and one spelling for each unit.
_REWRITES = (
    (r"(\d),(\d{3})\b(?= ?(?:mm|millim))", r"\1\2"),
    (r"(\d),(\d)", r"\1.\2"),
    (r"(?<![\w.])\.(\d)", r"0.\1"),
    (r"(\d)\s*[x\u00d7]\s*(\d)", r"\1 x \2"),
    (r"(\d)-?(?=[a-z%\u00b0])", r"\1 "),
    (r"(?:(\d+) )?(\d+)[/\u2044]([1-9]\d*)", lambda m: f"{int(m[1] or 0) + float(Fraction(int(m[2]), int(m[3]))):g}"),
    (
        rf"\b({'|'.join(_TENS)})(?:[ -]({'|'.join(list(_WORDS)[1:10])}))?\b",
        lambda m: str(_TENS[m[1]] + _WORDS.get(m[2], 0)),
    ),
    (
        r"\b(this|that|the|(?:an?|the|this|that)(?: [\w-]+){1,2}|\w+er) one\b"
        r"(?= (?:with|that|is|has|whose|please)\b|'s|\W*$|[,.])",
        r"\1 ONE",
    ),
    (r"\b(this|that|target|other) one\b", r"\1 ONE"),
    (rf"\b({'|'.join(_WORDS)})\b-?", lambda m: f"{_WORDS[m[1]]}{' ' * m[0].endswith('-')}"),
    (r"ONE", "one"),
    (r"\b(?:a|(\d)) hundred(?: (?:and )?(\d\d?)\b)?", lambda m: str(100 * int(m[1] or 1) + int(m[2] or 0))),
    (r"\bhalf a dozen\b", "6"),
    (r"\ba dozen\b", "12"),
    (r"(\d) point (\d)", r"\1.\2"),
    (r"\b(?:centimet(?:er|re)s?|cms)\b", "cm"),
    (r"\b(?:millimet(?:er|re)s?|mms)\b", "mm"),
    (r"\bdecimet(?:er|re)s?\b", "dm"),
    (r"\bmet(?:er|re)s?\b", "m"),
    (r"\b(?:per ?cent|pct)\b", "%"),
    (r"\u00b0|\bdeg(?:s|rees?)?\b", "degrees"),
    (rf"\binches\b|(?<=\d) ?(?:\"|'')|(?<=\d )ins?\b(?:{_MEASURED}|{_AFTER_A_LENGTH})", " inch"),
    (r"(?<=\d)'(?!\w)|(?<=\d)'(?=\d)", " ft "),
    (rf"\b((?:by|to) (?:{_N}|a|half a)) f(?:oo|ee)t\b", r"\1 ft"),
    (rf"\b({_N}|(?<!add )a) f(?:oo|ee)t\b{_MEASURED}", r"\1 ft"),
    (r"\s+", " "),
    (rf"\ban?(?= {UNIT} and a half\b)", "1"),
    (rf"\b(\d) m ?(\d\d)(?: cm\b|\b(?![.\d]| {UNIT}| %| degrees))", r"\1.\2 m"),
    (rf"\b({_N}) yards?\b", lambda m: f"{3 * float(m[1]):g} ft"),
    (rf"\b(\d+)( {UNIT})? and a half\b", r"\1.5\2"),
    (rf"\b(?:a )?({'|'.join(_PARTS)}) (?:of )?(?:an? )?(?={UNIT})", lambda m: f"{1 / _PARTS[m[1]]:g} "),
    (rf"\b(?:a )?couple (?:of )?(?={UNIT}|degrees)", "2 "),
    (rf"\b(?:a few|several) (?={UNIT}|degrees)", "3 "),
    (rf"\b(?:an extra|another|an?) (?={UNIT})", "1 "),
    (rf"(\d) (?:more|extra) ({UNIT})", r"\1 \2"),
    (rf"\b(\d+) ft (?:and )?({_N}) (?:inch|in\b)", lambda m: f"{12 * int(m[1]) + float(m[2]):g} inch"),
    (
        rf"({_N})( {UNIT})? (?:x|by) ({_N})( {UNIT})? (?:x|by) ({_N}) ({UNIT})",
        lambda m: f"{m[1]}{m[2] or ' ' + m[6]} wide, {m[3]}{m[4] or ' ' + m[6]} deep, {m[5]} {m[6]} high",
    ),
    (rf"({_N})( {UNIT})? (?:x|by) ({_N}) ({UNIT})", lambda m: f"{m[1]}{m[2] or ' ' + m[4]} wide, {m[3]} {m[4]} deep"),
    (r"\bevery (?:other|second) (\w+)", r"half the \1s"),
    (r"\b(?:no more than|at most|no fewer than|at least) (?=\d)", "exactly "),
    (r"\bhalf (?:as (\w+) again|again as (\w+))", lambda m: f"1.5 times as {m[1] or m[2]}"),
    (r"\bby (?:about |around |roughly )?(?:a |1 )?half\b", "by 50 %"),
    (
        r"\b(?:a|(\d)) (third|quarter|fifth|tenth)s?\b"
        r"(?= (?:\w+er|more|less|of|as|off|the|its)\b(?<!drawer)(?<!tier)|\W*$)",
        lambda m: f"{100 * int(m[1] or 1) / _PARTS[m[2]]:.6g} %",
    ),
)
_QUANTITY = re.compile(
    rf"(?:\b(?P<lead>by|to|from|at|of) )?(?:(?:about|around|roughly|approximately|exactly|just|only|like) )*"
    rf"(?P<sign>(?<!\w)[+-] ?)?(?P<value>(?<![\w.]){_N})(?: ?(?P<unit>{UNIT}|%|degrees|times\b|x\b(?! \d)))?"
)
_MULTIPLES = {"twice": 2, "doubl": 2, "tripl": 3, "trebl": 3, "thrice": 3, "quadrupl": 4, "half": 0.5, "halv": 0.5}
_MULTIPLE = re.compile(rf"\b({'|'.join(_MULTIPLES)})(?:e|ed|ing)?\b(?!-)")
_COUNT_WORDS = {
    "pair of": 2,
    "couple": 2,
    "single": 1,
    "another": 1,
    "trio": 3,
    "both sides": 2,
    "each side": 2,
    "either side": 2,
}
_MILD = (
    r"slight|tad|touch|smidge\w*|hair|little|lil|a?bit|marginally|barely|subtl[ey]|gentl[ey]|shade|fraction\w*"
    r"|notch|nudge"
)
_STRONG = (
    r"way|lots?|loads|heaps|tons?|really|very|extremely|super|massively|seriously|whole lot|great deal"
    r"|complete(?:ly)?|fully|perfectly|totally|circle"
    r"|coffee table|(?:bar|counter|standing)[ -](?:height|stool|table|desk)"
)
MILD, STRONG = 2, 6
_METRIC = [f"{prefix}{unit}" for prefix in ("", "centi", "milli") for unit in ("metres", "meters")]
NUMBER_WORDS = (*_WORDS, *_TENS, *_METRIC, "percent", "inches", "degrees")


@dataclass(frozen=True)
class Quantity:
    """`value` is in metres, degrees or as a fraction. It is a goal if `absolute`; `sign` is one that was written."""

    kind: str
    value: float
    absolute: bool = False
    sign: int = 0


def with_digits(text: str) -> str:
    """Lower-case text, with numbers and units in one spelling."""
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def with_totals(text: str) -> str:
    """In an instruction, so much more on each side is twice as much in all."""
    text = re.sub(rf"\b(make it|be) ({_N} {UNIT}) on each side\b(?! \w+er\b)", r"\1 \2 wide, \2 deep", text)
    return re.sub(
        rf"({_N}) ({UNIT})( \w+er)? (?:on|at|to|from) (?:each|either|both) (?:side|end)s?\b",
        lambda m: f"{2 * float(m[1]):g} {m[2]}{m[3] or ''}",
        text,
    )


def quantity_in(clause: str) -> Quantity | None:
    """The amount that a clause asks for. Where it says from what as well, that is passed over."""
    found = [match for match in _QUANTITY.finditer(clause) if match["lead"] != "from"]
    found = [
        match for match in found if not re.search(r"(instead of|rather than|\bnot) $", clause[: match.start("value")])
    ]
    found = [match for match in found if match["unit"]] or found
    if len(found) > 1 or re.search(r"\d x \d", clause):
        raise Refusal("it has more than one amount. Give each a clause of its own")
    multiple = _MULTIPLE.search(clause)
    if multiple and not (found and found[0]["unit"]):
        return Quantity(FACTOR, _MULTIPLES[multiple[1]])
    if not found:
        return None
    match, value, unit = found[0], float(found[0]["value"]), found[0]["unit"]
    absolute, sign = match["lead"] == "to", {"+": 1, "-": -1}.get((match["sign"] or " ")[0], 0)
    if unit in ("times", "x") or "factor of" in clause:
        return Quantity(FACTOR, value)
    if unit == "%":
        whole = absolute or re.match(
            r" (of (its|their|the (current|original|present)|what)|as|its|their)\b", clause[match.end() :]
        )
        return Quantity(FACTOR, value / 100) if whole else Quantity(SHARE, value / 100, sign=sign)
    if unit:
        return Quantity(ANGLE if unit == "degrees" else LENGTH, value * _METRES.get(unit, 1), absolute, sign)
    return Quantity(NUMBER, value, absolute, sign)


def measure_in(clause: str) -> str | None:
    """A number with its unit, as written."""
    return next((f"{match['value']} {match['unit']}" for match in _QUANTITY.finditer(clause) if match["unit"]), None)


def is_amount(clause: str) -> bool:
    """Is a bare number in it meant as an amount, unlike the one in "all 4 legs"?"""
    return bool(
        re.search(rf"\b(by|to) -?{_N}|{_N}(?: (?:long|tall|high|wide|deep|thick|across))?$|{_N} \w+er\b", clause)
    )


def count_in(clause: str) -> int | None:
    """A count that is told without a number."""
    return next((count for words, count in _COUNT_WORDS.items() if words in clause), None)


def without_quantity(clause: str) -> str:
    return " ".join(_MULTIPLE.sub("", _QUANTITY.sub("", clause)).split())


def with_plain_quantity(clause: str) -> str:
    """As the reader sees it: what the number is cannot change the meaning.

    Before a comparative it is left out, lest "5 cm wider" be read as "5 cm wide".
    """
    clause = re.sub(rf"{_N} ?(?:{UNIT}|%) (?=(?:{_COMPARED})er\b)", "", clause)
    clause = re.sub(rf"{_N} ?{UNIT}", "5 cm", clause)
    return re.sub(rf"{_N} ?(%|degrees)", r"20 \1", clause)


def intensity_in(clause: str) -> int | None:
    """From 1 to 9, if the clause says how much."""
    if "quite a lot" in clause:
        return STRONG
    if said := ADVERB.search(clause):
        return INTENSITIES[said[1]]
    return MILD if re.search(rf"\b({_MILD})\b", clause) else STRONG if re.search(rf"\b({_STRONG})\b", clause) else None


def only_says_how_much(clause: str) -> bool:
    rest = re.sub(rf"\b({_MILD}|{_STRONG})\b", "", ADVERB.sub("", without_quantity(clause)))
    return rest != clause and set(rest.split()) <= {
        "by",
        "a",
        "just",
        "only",
        "say",
        "maybe",
        "or",
        "so",
        "like",
        "please",
    }

"""The clauses that describe a change, made from the words that its parameter declares."""

import re
from collections.abc import Iterator
from itertools import permutations

from shapewalk_hf.language.edits import Change
from shapewalk_hf.programs.parameters import Amount, Choice, Count, Switch, removals
from shapewalk_hf.programs.program import Program

# For intensities 1 to 9: what follows a command, and what comes before a comparative. No word serves two.
ADVERBS = (
    ("very slightly|just a touch|a tiny bit", "very slightly|just a touch|a tiny bit"),
    ("slightly|a little|a bit", "slightly|a little|a bit"),
    ("somewhat|modestly", "somewhat|modestly"),
    ("moderately|noticeably|a fair amount", "moderately|noticeably"),
    ("considerably|quite a bit", "considerably|quite a bit"),
    ("a lot|significantly", "a lot|much|significantly"),
    ("substantially|greatly", "substantially|far"),
    ("hugely|enormously", "hugely|vastly"),
    ("drastically|dramatically", "drastically|dramatically"),
)
INTENSITIES = {adverb: level for level, pair in enumerate(ADVERBS, 1) for adverb in "|".join(pair).split("|")}
ADVERB = re.compile(rf"\b({'|'.join(sorted(INTENSITIES, key=len, reverse=True))})\b")
VERBS = {True: "increase|boost", False: "decrease|reduce"}
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
# Where a wording takes its adverb: at its end, before a comparative, or anywhere else.
AFTER, BEFORE, WITHIN = "{after}", "{before}", "{within}"


def every_change(program: Program) -> Iterator[Change]:
    """One of each that is worded differently."""
    for parameter, continuous in zip(program.parameters, program.continuous, strict=True):
        for before, after in permutations(parameter.limits[:2] if continuous else parameter.grid, 2):
            yield Change(parameter, before, after)


def templates(change: Change) -> list[str]:
    """Every clause for a change, the rule-based one first, with a gap where an adverb may go."""
    parameter, rises = change.parameter, change.after > change.before
    if isinstance(parameter, Amount):
        return _amount_wordings(parameter, rises)
    if isinstance(parameter, Count):
        return _count_wordings(parameter, int(change.before), int(change.after))
    if isinstance(parameter, Switch):
        return _split(parameter.on if rises else parameter.off)
    assert isinstance(parameter, Choice)
    return _choice_wordings(parameter, *map(str, change.values))


def _amount_wordings(parameter: Amount, rises: bool) -> list[str]:
    words = parameter.words
    commands = _split(words.up if rises else words.down)
    by_noun = [f"{verb} the {noun}" for noun in _split(words.noun) for verb in _split(VERBS[rises])]
    if commands and words.noun.startswith(("level of", "rise of")):  # Nobody increases a level.
        by_noun = []
    inverted = [f"{verb} the {noun}" for noun in _split(words.inverse) for verb in _split(VERBS[not rises])]
    comparisons = [
        template.format(subject, f"{BEFORE} {comparative}")
        for subject in _split(words.subject)
        for comparative in _split(words.more if rises else words.less)
        for template in ("make {} {}", "{} should be {}")
    ]
    # Where a parameter has no adjective, its noun is a mouthful and the command reads better.
    plain = by_noun + commands if words.subject else commands + by_noun
    return [f"{clause} {AFTER}" for clause in plain + inverted] + comparisons


def _count_wordings(parameter: Count, old: int, new: int) -> list[str]:
    def counted(count: int, between: str = "") -> list[str]:
        noun = parameter.one if count == 1 else parameter.many
        return [f"{number} {between}{noun}" for number in (*NUMBERS[count : count + 1], count)]

    rises, step = new > old, abs(new - old)
    if not new:
        return _split(removals(f"the {parameter.many}"))
    if not old:
        return [f"{verb} {things}" for verb in ("add", "give it", "use") for things in counted(new)]
    return [
        *(f"{verb} the number of {parameter.many} to {new}" for verb in (_split(VERBS[rises])[0], "change")),
        *(f"{verb} {things}" for verb in ("use", "give it exactly") for things in counted(new)),
        *(f"add {things}" for things in counted(step, "more ") if rises),
        *(f"use {things}" for things in counted(step, "fewer ") if not rises),
        f"use {'more' if rises else 'fewer'} {parameter.many}",
    ]


def _choice_wordings(parameter: Choice, old: str, new: str) -> list[str]:
    olds, news = _split(parameter.options[old]), _split(parameter.options[new])
    if new == "none":
        return [clause for name in news for clause in _split(removals(name))]
    if old == "none":
        vague = [f"add {name.removeprefix('the ')}" for name in olds]
        return [f"{verb} {name}" for name in news for verb in ("add", "give it", "fit it with")] + vague
    former = re.sub(r"^(an? )?", "the ", olds[0], count=1)
    return [
        f"{verb} {name}" for name in news for verb in ("change to", "switch to", "give it", f"replace {former} with")
    ]


def adverbs(wording: str, intensity: int) -> list[str]:
    """Those that fit a wording's gap."""
    fitting = _split(ADVERBS[intensity - 1][BEFORE in wording])
    return [adverb for adverb in fitting if adverb.endswith("ly")] if WITHIN in wording else fitting


def filled(wording: str, adverb: str) -> str:
    return " ".join(wording.format(after=adverb, before=adverb, within=adverb).split())


def _split(synonyms: str) -> list[str]:
    return synonyms.split("|") if synonyms else []

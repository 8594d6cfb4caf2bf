"""Words that ride along with a request, which the reader passes over but which must not be dropped."""

import re

from shapewalk_hf.understanding.frames import Frame
from shapewalk_hf.understanding.refusal import Refusal

_MATERIAL = re.compile(
    r"\b(glass|wood|wooden|oak|walnut|pine|metal|steel|brass|chrome|gold|silver|leather|velvet|fabric|plastic|marble"
    r"|wicker|cane|rattan|red|blue|green|black|white|yellow|brown|pink|grey|gray)\b"
)
_PLACE = re.compile(
    r"\b(?:at|on|towards|near|in) the (front|rear|left|right|top|bottom|middle|centre|center|ends?)\b(?! of)"
)
_PLACED_SUBJECTS = {
    "front_legs",
    "back_legs",
    "top",
    "top_rail",
    "mouth",
    "lip",
    "neck",
    "base",
    "foot",
    "body",
    "shoulder",
}
_SOME_OF_THEM = re.compile(
    r"(?<!all )(?<!the )(?<!its )(?<!these )\b\d+ (?:of the )?(?:\w+ )?(legs?|arms?|armrests?|handles?|slats?)\b"
)
_COMPARED = re.compile(
    r"(?<!not )(?<!n't )(?<!twice )(?<!half )(?<!times )(?<!% )\bas \w+ as (?:it is|it's|they are|the|its)\b"
)


def check_riders(frame: Frame, text: str, has_dial: bool) -> None:
    if frame[1:] == ("presence", "more") and (material := _MATERIAL.search(text.partition(" to ")[0])):
        raise Refusal(f"colours and materials cannot be chosen. Leave out {material[0]!r}")
    if not has_dial:
        return
    if (
        (place := _PLACE.search(text))
        and frame.subject not in _PLACED_SUBJECTS
        and frame.attribute in ("width", "depth", "thickness", "size")
    ):
        raise Refusal(f"that can only change all over. Leave out {place[0]!r}")
    if _SOME_OF_THEM.search(text):
        raise Refusal("those can only change all together. Leave out the number")
    if _COMPARED.search(text) and "n't" not in text and " not " not in text:
        raise Refusal("one size cannot be matched to another. Give an amount")

"""What a clause can mean, whatever the category: a subject, one of its attributes, and a direction."""

from typing import NamedTuple

UNSAID, OTHER, ASIDE = "unsaid", "other", "aside"

SUBJECTS = {
    UNSAID: "a pronoun (it, them, this one), or no subject at all",
    OTHER: "a thing that no program has (wings, headrest, spout, rockers), or just one of a pair (the left arm)",
    "whole": "the chair, stool, table, desk or vase, named or as 'overall' or 'the whole thing'",
    "legs": "all the legs; added, ordinary separate legs in place of another base",
    "front_legs": "the front pair",
    "back_legs": "the rear pair",
    "turning": "beads and grooves turned into the legs",
    "base": "the base or bottom",
    "foot": "the foot, feet, stand, stem or plinth",
    "pedestal": "one central column, a swivel base",
    "disc": "a pedestal's flat, round plate",
    "spokes": "a pedestal's star of prongs",
    "casters": "wheels",
    "sled": "a sled base, runners",
    "cantilever": "a cantilever frame",
    "crossed_legs": "legs that cross like an X",
    "trestles": "trestle ends",
    "end_panels": "solid slab sides that a table stands on",
    "stretchers": "bars, braces, rungs or a beam between the legs",
    "h_stretcher": "stretchers in the shape of an H",
    "x_stretcher": "stretchers in the shape of an X",
    "footrest": "a ring or bar for the feet",
    "apron": "the skirt or frame under a seat or tabletop",
    "seat": "a chair's seat",
    "cushion": "the seat's cushion or padding",
    "back": "a chair's backrest; a desk's modesty panel",
    "back_cushion": "padding on the backrest",
    "posts": "the uprights at the sides of the backrest",
    "top_rail": "the bar along the top of the backrest",
    "slats": "upright slats, spindles or bars in the backrest",
    "rails": "horizontal bars in the backrest, a ladder back",
    "solid_back": "a backrest that is one closed panel",
    "open_back": "a backrest that is an empty frame",
    "cross_back": "an X in the backrest",
    "arms": "armrests",
    "loop_arms": "armrests that are one bent loop",
    "solid_arms": "armrests that are closed sides",
    "arm_posts": "the supports under the armrests",
    "arm_cushions": "padding on the armrests",
    "top": "the top, a tabletop or work surface",
    "corners": "the corners of the seat or tabletop, seen from above",
    "edges": "the edge profile of the seat or tabletop",
    "shelf": "a shelf or lower tier",
    "drawers": "drawers",
    "body": "a vase's body, belly or middle",
    "shoulder": "where a vase's body meets its neck",
    "neck": "a vase's neck",
    "mouth": "a vase's mouth or opening",
    "lip": "a vase's lip or rim",
    "wall": "a vase's wall",
    "facets": "a vase's flat faces",
    "lid": "a lid, cap or cover",
    "knob": "a knob",
    "handles": "handles of a vase or of drawers",
}

# What "more" of each means, then "less".
ATTRIBUTES = {
    UNSAID: "the clause only names a subject, as in 'the legs' or 'make the arms'",
    OTHER: "a request that is none of these: colour, material, style, moving it about, anything unrelated",
    ASIDE: "no request: a greeting, a reason or a remark",
    "presence": "add it, or change to it; remove it all",
    "count": "more of them; fewer",
    "height": "taller; less tall",
    "level": "higher, raised; lower",
    "length": "longer; less long, shortened",
    "shortness": "shorter (the bare word, which may mean height or length); less short",
    "width": "wider; narrower",
    "depth": "deeper from front to back; shallower",
    "thickness": "thicker, fatter, sturdier; thinner, slimmer",
    "size": "bigger; smaller",
    "roundness": "rounder in outline or section; squarer",
    "softness": "softer, more padded, smoother; harder, sharper",
    "curve": "more curved or bent; straighter, flatter",
    "arch": "more arched or domed on top; flatter on top",
    "lean": "leaning or tilting further back; more upright",
    "taper": "narrowing more towards the end; more even",
    "splay": "flaring or angling outwards more; less",
    "spacing": "further apart; closer together",
    "hollowness": "hollow; solid, filled in",
}

DIRECTIONS = {
    "more": "see the attribute",
    "less": "see the attribute",
    "set": "to a stated number, with no word for which way: 'six slats', 'a 45 cm seat'",
    "keep": "do not change it",
    UNSAID: "none is given",
}


class Frame(NamedTuple):
    subject: str
    attribute: str
    direction: str


FIELDS = (SUBJECTS, ATTRIBUTES, DIRECTIONS)

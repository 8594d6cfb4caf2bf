"""Programs by category."""

from shapewalk_hf.errors import unknown
from shapewalk_hf.programs.chair import CHAIR
from shapewalk_hf.programs.program import Program

_PROGRAMS = {program.category: program for program in (CHAIR,)}


def categories() -> list[str]:
    return list(_PROGRAMS)


def get_program(category: str) -> Program:
    if not isinstance(category, str) or category not in _PROGRAMS:
        raise unknown("category", category, _PROGRAMS)
    return _PROGRAMS[category]

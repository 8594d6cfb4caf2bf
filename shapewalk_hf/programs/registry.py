"""Programs by category."""

from shapewalk_hf.errors import unknown
from shapewalk_hf.programs.chair import CHAIR
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.table import TABLE
from shapewalk_hf.programs.validity import problems
from shapewalk_hf.programs.vase import VASE

_PROGRAMS = {program.category: program for program in (CHAIR, TABLE, VASE)}


def register_program(program: Program) -> Program:
    """Add a category, for `Shape`, `fit` and `load_dataset`. Registering your own again replaces it."""
    if program.category in (CHAIR.category, TABLE.category, VASE.category):
        raise ValueError(f"The category {program.category!r} is built in. Give yours another name.")
    for index, parameter in enumerate(program.parameters):
        if parameter.default_number not in parameter.grid or parameter.grid[-1] != parameter.limits[1]:
            raise ValueError(f"The default and the top of the range of {parameter.name} must lie on its grid.")
        if program.index(parameter.name) != index or any(parent >= index for parent, _ in program.conditions[index]):
            raise ValueError(f"Declare {parameter.name} once, after the parameters that it depends on.")
    if fault := next(problems(program, program.defaults, program.build(program.defaults)), None):
        raise ValueError(f"The default {program.category} is not valid: {fault}.")
    _PROGRAMS[program.category] = program
    return program


def categories() -> list[str]:
    return list(_PROGRAMS)


def get_program(category: str) -> Program:
    if not isinstance(category, str) or category not in _PROGRAMS:
        raise unknown("category", category, _PROGRAMS)
    return _PROGRAMS[category]

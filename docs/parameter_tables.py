"""Writes docs/parameters.md from the programs' declarations."""

from pathlib import Path

from shapewalk_hf.programs.parameters import Amount, Choice, Count, Parameter
from shapewalk_hf.programs.registry import get_program


def allowed(parameter: Parameter) -> str:
    low, high, step = parameter.limits
    if isinstance(parameter, Amount):
        return f"{low:g} to {high:g} {parameter.unit}".strip() + f", by {step:g}"
    if isinstance(parameter, Choice):
        return ", ".join(parameter.options)
    return f"{low} to {high}" if isinstance(parameter, Count) else "False, True"


def page() -> str:
    lines = [
        "# Parameters\n",
        "In the order of a shape's vector, where a choice is its option's index and a switch is 0 or 1.",
        "The step is the grid that chains keep to. `python docs/parameter_tables.py` writes this page.",
    ]
    for program in map(get_program, ("chair", "table", "vase")):
        lines += [
            f"\n## {program.category.title()}\n",
            "| Name | Part | Default | Values | Exists when |",
            "| --- " * 5 + "|",
        ]
        for index, (parameter, default) in enumerate(
            zip(program.parameters, program.named(program.defaults).values(), strict=True)
        ):
            cells = (f"`{parameter.name}`", parameter.part, default, allowed(parameter), program.requirement(index))
            lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("parameters.md").write_text(page(), encoding="utf-8")

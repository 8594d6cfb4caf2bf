"""Model and dataset cards: the bundled ones, those that training writes, and either as the Hub needs it."""

import json
import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

HEADER = "---\nlicense: apache-2.0\nlanguage: [en]\ntags: [3d, shape-editing, shapewalk]\n{more}---\n\n"
CREDIT = "Made with `shapewalk_hf`, an independent rebuild of ShapeWalk (Habib Slim and Mohamed Elhoseiny)."
EDITOR_SNIPPET = """from shapewalk_hf import Shape, ShapeEditor

editor = ShapeEditor.from_pretrained({name})
editor.edit(Shape.default({category}), "make it wider").save("edited.ply")"""
MODEL_SNIPPET = """from transformers import AutoModel

import shapewalk_hf.models  # Registers the model classes.

model = AutoModel.from_pretrained({name})"""


def bundled_card(name: str) -> str:
    """The three regressors share one."""
    stem, regressor, category = name.partition("-regressor-")
    card = (files("shapewalk_hf.model_cards") / f"{stem}{regressor[:-1]}.md").read_text(encoding="utf-8")
    return card.replace('chair"', f'{category}"') if regressor else card


def makers() -> str:
    """The dataset card's credit to the makers of the anchor meshes."""
    return bundled_card("shapewalk").partition("## Credit\n\n")[2]


def card_for_hub(card: str, name: str, repo_id: str) -> str:
    """Its snippets open the repository, and links into the source tree become plain names."""
    name = re.escape(json.dumps(name, ensure_ascii=False))
    card = re.sub(rf"(from_pretrained\(|Listener\(){name}", lambda found: found[1] + json.dumps(repo_id), card)
    card = card.replace("(shapewalk.md#credit)", "(#makers)") + f"\n## Makers\n\n{makers()}" * ("md#credit)" in card)
    return re.sub(r"\[([^\]]+)\]\((?:\.\./|shapewalk[\w-]*\.md)[^)]*\)", r"\1", card)


def plain_card() -> str:
    return f"{HEADER.format(more='')}# A ShapeWalk model\n\nNo record of its training came with it. {CREDIT}\n"


def training_card(name: str, kind: str, record: Mapping[str, Any], editor_of: str | None) -> str:
    """From a run's own figures. `editor_of` is the category that it edits, if it is an editor."""
    quoted = {"name": json.dumps(name, ensure_ascii=False), "category": json.dumps(editor_of)}
    snippet = (EDITOR_SNIPPET if editor_of else MODEL_SNIPPET).format(**quoted).replace("`", r"\x60")
    schedule, (step, _, best) = record["schedule"], min(record["history"], key=lambda check: check[2])
    history = "\n".join(f"| {at:,} | {train:.4g} | {validation:.4g} |" for at, train, validation in record["history"])
    library = "diffusers" if kind.endswith("Pipeline") else "transformers"
    return f"""{HEADER.format(more=f"library_name: {library}{chr(10)}")}# {kind}, {record["preset"]} preset

```python
{snippet}
```

## Training

    {" ".join(record["command"].splitlines())}

{schedule["steps"]:,} steps of {schedule["batch_size"]} from {record["examples"]:,} examples, on {record["hardware"]}.
That took {record["minutes"]} minutes{" after it was resumed" * record["resumed"]}.

## Results

These are the weights of step {step:,}, whose validation loss of {best:.4g} was the least.

| Step | Training loss | Validation loss |
| --- | --- | --- |
{history}

## Failures

Only the losses above were measured. Run `shapewalk evaluate` on an editor before you rely on it.

## Credit

{CREDIT}

{makers()}"""

import re
import runpy
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

from shapewalk_hf import Shape
from shapewalk_hf.cards import bundled_card
from shapewalk_hf.storage import bundled_names

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("model_cards/*.md")])


def snippets(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


# The tests of the Hub run those of publishing.md, and that of the wheel the README's.
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if snippets(page) and page.stem not in ("publishing", "README")],
    ids=lambda page: page.name,
)
def test_the_snippets_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Shape.default("chair").save("chair.glb")
    exec("\n".join(snippets(page)), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]


@pytest.mark.parametrize("name", bundled_names())
def test_a_card_is_complete_and_its_figures_are_those_of_the_results(name):
    card = ModelCard(bundled_card(name))
    sections = dict(re.findall(r"## (\w+)\n(.*?)(?=\n## |\Z)", card.text, re.DOTALL))
    assert card.data.license and card.data.library_name and "```python" in card.text
    assert list(sections) == ["Training", "Results", "Failures", "Credit"]
    figures = set(re.findall(r"\d+\.\d+|\d+%", sections["Results"]))
    assert figures and figures <= set(
        re.findall(r"\d+\.\d+|\d+%", (ROOT / "docs/results.md").read_text(encoding="utf-8"))
    )


def test_each_layer_imports_only_from_those_above_it():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.MULTILINE)
    order = [name for row in rows for name in re.findall(r"\w+", row)]
    wrong = [
        (path.name, imported)
        for path in ROOT.glob("shapewalk_hf/**/*.py")
        if (layer := path.relative_to(ROOT).with_suffix("").parts[1]) not in ("__init__", "__main__")
        for imported in re.findall(r"from shapewalk_hf(?:\.| import )([a-z]\w+)", path.read_text(encoding="utf-8"))
        if order.index(imported) > order.index(layer)
    ]
    assert not wrong


def test_the_parameter_tables_are_up_to_date():
    assert runpy.run_path(ROOT / "docs/parameter_tables.py")["page"]() == (ROOT / "docs/parameters.md").read_text(
        encoding="utf-8"
    )

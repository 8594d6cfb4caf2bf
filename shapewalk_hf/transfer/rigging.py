"""From any source to its rig: fitted once, and refused if no program explains it."""

from collections import OrderedDict
from dataclasses import replace
from weakref import WeakKeyDictionary

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.documents.document import Document
from shapewalk_hf.fitting.fit import Fit, fit
from shapewalk_hf.fitting.recognition import check_explained, could_be_either
from shapewalk_hf.fitting.sources import Source, document_from, opened
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.transfer.rig import ExactRig, Rig

REMEMBERED_FITS = 2
AS_GOOD = 0.03  # In score.

_fits: OrderedDict[str, Fit] = OrderedDict()
_rigs: WeakKeyDictionary[Fit, Rig] = WeakKeyDictionary()


def rig_of(source: Source, named: str | None = None, **options: str | None) -> Rig:
    """`named` is the category that the user's words suggest; `options` are those of `fit`."""
    source = opened(source)
    if isinstance(source, Shape):
        if options.get("category") not in (None, source.category):
            raise ValueError(f"Cannot edit a {source.category} as a {options['category']}. Leave the category out.")
        if problems := source.problems():
            raise ValueError(f"Cannot edit this {source.category}: {problems[0]}. Put that right with `replace`.")
        return ExactRig(fit(source, **options))
    if isinstance(source, Fit) and not any(options.values()):
        if source not in _rigs:
            check_explained(source)
            _rigs[source] = Rig(replace(source))  # Of a copy, so that the rig does not keep its own key alive.
        return _rigs[source]
    document = document_from(source)
    found = _remembered_fit(document, options)
    if named and named != found.shape.category and not options.get("category") and could_be_either(found):
        rival = _remembered_fit(document, options | {"category": named})
        found = rival if rival.score > found.score - AS_GOOD else found
    check_explained(found)
    return Rig(found)


def _remembered_fit(document: Document, options: dict[str, str | None]) -> Fit:
    key = fingerprint(document.fingerprint, sorted(item for item in options.items() if item[1]))
    _fits[key] = found = _fits.pop(key, None) or fit(document, **options)
    while len(_fits) > REMEMBERED_FITS:
        _fits.popitem(last=False)
    return replace(found, document=document)

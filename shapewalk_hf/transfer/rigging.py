"""From any source to its rig: fitted once, and refused if no program explains it."""

from collections import OrderedDict
from dataclasses import replace
from weakref import WeakKeyDictionary

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.fitting.fit import Fit, fit
from shapewalk_hf.fitting.recognition import check_explained
from shapewalk_hf.fitting.sources import Source, document_from, opened
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.transfer.rig import ExactRig, Rig

REMEMBERED_FITS = 2

_fits: OrderedDict[str, Fit] = OrderedDict()
_rigs: WeakKeyDictionary[Fit, Rig] = WeakKeyDictionary()


def rig_of(source: Source, **options: str | None) -> Rig:
    """`options` are those of `fit`."""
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
    key = fingerprint(document.fingerprint, sorted(item for item in options.items() if item[1]))
    _fits[key] = found = _fits.pop(key, None) or fit(document, **options)
    while len(_fits) > REMEMBERED_FITS:
        _fits.popitem(last=False)
    check_explained(found := replace(found, document=document))
    return Rig(found)

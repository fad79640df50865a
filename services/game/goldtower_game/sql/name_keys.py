"""Computes the keys for looking up names and for detecting confusable ones."""

import re
import unicodedata
from functools import cache
from typing import Final, NamedTuple

# Drawn as nothing: fillers, blanks, joiners, variation selectors and tags.
_INVISIBLE: Final = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\ufe00-\ufe0f"
    "\U000e0020-\U000e007f\U000e0100-\U000e01ef]"
)


class ConfusableSkeletons(NamedTuple):
    """Two names are confusable if either field is equal. Each is a column of `players`."""

    skeleton: str  # Of the name as it is written, in which a capital I is like a small L.
    folded_skeleton: str  # Of the name in small letters, in which it is like a small I.


def compute_name_key(name: str) -> str:
    """Return a key that ignores case, character width and invisible characters."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(_INVISIBLE.sub("", folded).split())


def compute_skeletons(name: str) -> ConfusableSkeletons:
    return ConfusableSkeletons(
        compute_name_key(compute_skeleton(name)),
        compute_name_key(compute_skeleton(compute_name_key(name))),
    )


def compute_skeleton(text: str) -> str:
    """Return `text` with each confusable character replaced by its prototype, as in UTS 39."""
    return unicodedata.normalize("NFD", text).translate(_load_prototypes())


@cache
def _load_prototypes() -> dict[int, str]:
    """Map code points to prototypes: of each symmetric pair, the side that other pairs share."""
    from confusable_homoglyphs.confusables import confusables_data  # Only registering needs it.

    alike = {
        text.strip("\u200e"): [each["c"].strip("\u200e") for each in others]
        for text, others in confusables_data.items()
    }
    return {
        ord(text): other
        for text, (other, *more) in alike.items()
        if len(text) == 1 and not more and (len(alike[other]) > 1 or len(other) > 1 or other < text)
    }

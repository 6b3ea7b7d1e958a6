"""The forms of English nouns and verbs."""

import re
import tomllib
from pathlib import Path

_IRREGULAR = tomllib.loads(Path(__file__).with_name("irregular.toml").read_text(encoding="utf-8"))
_VERBS = {forms[0]: forms[1:] for forms in map(str.split, _IRREGULAR["verbs"].split(","))}
_PLURALS = dict(map(str.split, _IRREGULAR["plurals"].split(",")))
_DOUBLING = set(_IRREGULAR["doubling"].split())


def inflected(lemma: str, form: str) -> tuple[str, str]:
    """The tag and the word. `form` is `sg` or `pl` for a noun, and a Penn tag for a verb."""
    match form:
        case "sg":
            return "NN", lemma
        case "pl":
            return "NNS", _PLURALS.get(lemma) or _with_s(lemma)
        case "VBZ":
            return form, {"have": "has", "go": "goes", "do": "does"}.get(lemma) or _with_s(lemma)
        case "VBD" | "VBN" if lemma in _VERBS:
            return form, _VERBS[lemma][0 if form == "VBD" else -1]
        case "VBD" | "VBN":
            return form, re.sub("(?<=[^aeiou])y$", "i", _doubled(lemma)).removesuffix("e") + "ed"
        case "VBG":
            return form, re.sub("(?<=[^eoy])e$", "", re.sub("ie$", "y", _doubled(lemma))) + "ing"
    return form, lemma


def _with_s(lemma: str) -> str:
    stem = re.sub("(?<=[^aeiou])y$", "ie", lemma)
    return stem + ("es" if re.search("([sxz]|[cs]h)$", lemma) else "s")


def _doubled(lemma: str) -> str:
    doubles = lemma in _DOUBLING or re.fullmatch("(s?qu|[^aeiou]*)[aeiou][^aeiouwxy]", lemma)
    return lemma + lemma[-1] if doubles else lemma

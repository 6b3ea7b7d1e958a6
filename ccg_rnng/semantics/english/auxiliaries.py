"""Verbs that bring no event of their own."""

from ccg_rnng.semantics.english.phrases import Head
from ccg_rnng.semantics.english.words import table

_MODALS, _SEMI_MODALS = table("modals"), table("semi_modals")
_TAKES = {
    "be": ("ng", "pss", "adj", ""),
    "have": ("pt",),
    "do": ("b", ""),
    "get": ("pss",),
    "to": ("b", "ng", "pss", "pt", "dcl", ""),
}


def is_auxiliary(head: Head) -> bool:
    """Tense and aspect are left out, so these mean nothing."""
    wanted = () if head.objects else _TAKES.get(head.word.lemma, ())
    return any(each.gaps and each.feature in wanted for each in head.complements[:1])


def modal_of(head: Head) -> str | None:
    """Its key in the table of modals, if it is one and has its verb phrase. *Have to* is *must*."""
    word = head.word
    if not head.complements or head.objects:
        return None
    if head.complements[0].feature == "to" and (
        modal := _SEMI_MODALS.get(word.form) or _SEMI_MODALS.get(word.lemma)
    ):
        return modal
    return word.lemma if word.lemma in _MODALS and word.feature != "pss" else None


def is_stranded(head: Head, has_adjuncts: bool) -> bool:
    """Whether its verb phrase is left out, as in *Lee did* and *Lee can*."""
    word = head.word
    if head.objects or head.complements or word.feature in ("pss", "ng"):
        return False
    if word.lemma == "be":
        return not has_adjuncts
    return word.is_silent or word.lemma in _MODALS or word.lemma in ("have", "do", "to")

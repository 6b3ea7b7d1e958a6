"""English lemmas and parts of speech, for meanings and for the formats that need them."""

from ccg_rnng.morphology.lemmas import lemma_of, lemmatize
from ccg_rnng.morphology.tags import tag_of

__all__ = ["lemma_of", "lemmatize", "tag_of"]

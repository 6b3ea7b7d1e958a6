"""Read a Penn tree's labels, and drop or mend what is no part of the sentence."""

import re
from functools import lru_cache

from ccg_rnng.conversion.hyphens import rejoin
from ccg_rnng.conversion.phrase import NO_TAGS, Phrase
from ccg_rnng.conversion.tables import (
    ALIASES,
    DROPPED,
    FUNCTION_TAGS,
    MARKS,
    MISSING_TAGS,
    PHRASES,
    PUNCTUATION,
    TAG_ALIASES,
    TAGS,
)
from ccg_rnng.formats.penn import EMPTY, bare_label
from ccg_rnng.tree import NO_TAG, Tree


class Sentence:
    """A tree under a `root` of its own, with what the later steps must find in it."""

    def __init__(self, tree: Tree[str]) -> None:
        self.words: list[Phrase] = []
        self.empty_elements: list[Phrase] = []
        self.antecedents: dict[str, Phrase] = {}
        self.function_tags: set[str] = set()
        self.unknown_labels: list[str] = []
        self.root = Phrase("FRAG", [])
        self._add(tree, self.root)
        # Treebanks tag a garbled word XX. That does no harm unless it is common, or may be a head.
        if 2 * sum(word.tag == NO_TAG for word in self.words) > len(self.words):
            self.unknown_labels.append(NO_TAG)
        if not self.unknown_labels and any(word.label == "HYPH" for word in self.words):
            self.words = rejoin(self.words)
        _face_quotes(self.words)

    def _add(self, tree: Tree[str], parent: Phrase) -> None:
        label, children = tree.label, tree.children
        if label in DROPPED:
            return
        if not children and label != EMPTY:
            if not (tag := MISSING_TAGS.get(bare_label(label))):
                self._add_word(tree, parent)
                return
            notes = {"full_label": label}
            label, children = bare_label(label), (Tree(tag, word=tree.word),)
            tree = Tree(label, children, notes=notes)
        if label not in PHRASES and label not in TAGS and label != EMPTY:
            self.unknown_labels.append(label)
        phrase = Phrase(ALIASES.get(label, label), [])
        phrase.parent = parent
        if full_label := tree.notes.get("full_label"):
            phrase.tags, phrase.index = _read_label(full_label)
            self.function_tags |= phrase.tags
        if not children or (len(children) == 1 and children[0].label == EMPTY):
            self._add_empty(phrase, (children[0] if children else tree).word)
        else:
            for child in children:
                self._add(child, phrase)
            if not phrase.children:
                return
            if _is_wh_phrase(phrase, parent):
                phrase.label, phrase.tags = "WHNP", NO_TAGS
            if phrase.index:
                self.antecedents[phrase.index] = phrase
        parent.children.append(phrase)

    def _add_word(self, leaf: Tree[str], parent: Phrase) -> None:
        """Function tags and indices stray onto some tags, as in `CC-1`. MASC's slash is a `SYM`."""
        tag = "HYPH" if (leaf.label, leaf.word) == ("SYM", "$$") else bare_label(leaf.label)
        tag = TAG_ALIASES.get(tag, tag)
        if tag not in TAGS and (tag != NO_TAG or parent.label in ("VP", "PP", "SBAR")):
            self.unknown_labels.append(tag)
        word = Phrase(ALIASES.get(tag, tag), [])
        word.word, word.tag, word.parent = _mended(leaf.word, tag), tag, parent
        if tag in PUNCTUATION:
            word.mark = MARKS.get(leaf.word) or PUNCTUATION[tag]
        self.words.append(word)
        parent.children.append(word)

    def _add_empty(self, phrase: Phrase, token: str) -> None:
        """The antecedent's index is on the token, as in `*T*-1`, or in CRAFT on the label."""
        kind, _, index = token.partition("-")
        phrase.trace = "0" if kind == "*0*" else kind
        if phrase.index and (index or phrase.trace == "0"):
            self.antecedents[phrase.index] = phrase
        phrase.index = index or phrase.index
        self.empty_elements.append(phrase)


def _is_wh_phrase(phrase: Phrase, parent: Phrase) -> bool:
    """GUM labels a relative pronoun as the clause's subject."""
    opens_clause = parent.label in ("SBAR", "SBARQ") and not parent.children
    return opens_clause and phrase.label == "NP" and phrase.first_leaf.tag in ("WP", "WDT", "WP$")


def _mended(word: str, tag: str) -> str:
    """MASC has `RSQUO` or `?` for some apostrophes, and `$$` for a slash."""
    word = word.replace("RSQUO", "'").replace("n?t", "n't")
    return word if tag == "$" else word.replace("$$", "/")


@lru_cache(maxsize=1 << 12)
def _read_label(label: str) -> tuple[frozenset[str], str]:
    """The function tags and the index. A remnant of gapping has the tags `=` and, say, `=2`.

    >>> tags, index = _read_label("NP-SBJ-1=2")
    >>> sorted(tags), index
    (['=', '=2', 'SBJ'], '1')
    """
    tags = [tag for tag in re.findall(r"(?<=-)[A-Z]+", label) if tag in FUNCTION_TAGS]
    tags += re.findall(r"=\d+", label) + re.findall("=", label)
    index = re.search(r"-(\d+)", label)
    return frozenset(tags), index[1] if index else ""


def _face_quotes(words: list[Phrase]) -> None:
    """Straight quotes open and close in turn. An odd one out is judged by its place."""
    quotes = [at for at, word in enumerate(words) if word.tag == '"' == word.word]
    opens = len(quotes) % 2 == 0 or words[quotes[0] - 1].mark not in (",", ".")
    for at in quotes:
        opens = at == 0 or (opens and at < len(words) - 1)
        words[at].mark = "LQU" if opens else "RQU"
        opens = not opens

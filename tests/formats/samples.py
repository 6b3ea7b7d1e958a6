"""Small trees and files for the tests of formats."""

import io
import tempfile
from pathlib import Path

from hypothesis import strategies as st

from ccg_rnng.ccg.category import Category
from ccg_rnng.formats import read_treebank, write_treebank
from ccg_rnng.tree import Tree

READABLE = ("auto", "ptb", "json", "prolog", "candc-xml", "jigg-xml", "ja")
AWKWARD_WORDS = (
    *("f(x)", "<", ">", ")", "(", "a\\b", "1/2", "it's", "&", "%", "_", "🦉", "梟", "{", "}", "*"),
    *(
        "*T*",
        "-LRB-",
        "-LRB)",
        "1\\/2",
        "\\",
        "''",
        '"',
        ".",
        "New York",
        "a\nb",
        ">)",
        "ID=1",
        "#",
    ),
    *("-U+0041-", "]]>", "&amp;", "</text><script>", "\\input{x}", "/", "\x00", "\u3000", "/*"),
    *("0", "-LAB-"),
)


def node(label, *children, **notes):
    return Tree(Category.parse(label), children, "", notes)


def leaf(label, word, **notes):
    return Tree(Category.parse(label), (), word, notes)


OWLS = node(
    "S[dcl]",
    node("NP", leaf("N", "Owls", tag="NNS", lemma="owl")),
    node(
        r"S[dcl]\NP",
        leaf(r"(S[dcl]\NP)/NP", "hunt", tag="VBP", lemma="hunt"),
        node("NP", leaf("N", "voles", tag="NNS", lemma="vole")),
    ),
    id="woods.1",
)
OWLS_AUTO = (
    r"(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS Owls N>) ) (<T S[dcl]\NP 0 2> "
    r"(<L (S[dcl]\NP)/NP VBP VBP hunt (S[dcl]\NP_1)/NP_2>) "
    r"(<T NP 0 1> (<L N NNS NNS voles N>) ) ) )"
)
OWLS_PENN = "(S (NP (NNS Owls)) (VP (VBP hunt) (NP (NNS voles))))"
UNPARSED = node("X", *(leaf("X", word) for word in ("of", "(", "the")), status="too-long", id="7")


def written(trees, format, **options):
    stream = io.StringIO()
    write_treebank(trees, format, stream, **options)
    return stream.getvalue()


def read(content, grammar=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bank")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_treebank(path, grammar))


_PIECES = st.sampled_from([*AWKWARD_WORDS, "-", "LRB", "U+0041", "-RRB"]) | st.characters(
    codec="utf-8"
)
words = st.lists(_PIECES, min_size=1, max_size=3).map("".join)
_CATEGORIES = st.sampled_from(
    [
        *("NP", ",", ".", ":", ";", "LRB", "conj", "X", "S[dcl]", "NP[conj]", r"S[dcl]\NP[conj]"),
        *(r"S[X]/(S[X]\NP)", r"((S\NP)\(S\NP))/NP", r"S[mod=X1,fin=f]\NP[case=ga,mod=nm]"),
    ]
).map(Category.parse)


def _trees(tags, labels, most_children):
    return st.recursive(
        st.builds(Tree, tags, word=words),
        lambda below: st.builds(
            Tree, labels, st.lists(below, min_size=1, max_size=most_children).map(tuple)
        ),
        max_leaves=6,
    )


# A lone word under X is how other programs copy a failed parse of one word.
derivations = _trees(_CATEGORIES, _CATEGORIES, 2).filter(lambda t: t.children or not t.failure)
constituency_trees = _trees(
    st.sampled_from(["XX", "NP", "-LRB-", "PRP$", "PRO-N", "SYM", "#", "ID", "C"]),
    st.sampled_from(["S", "NP", r"(S[dcl]\NP)/NP", "NP[case=ga]", ",", ";"]),
    3,
)

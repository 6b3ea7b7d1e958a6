"""A parser for lambeq, to stand where its `BobcatParser` does."""

import sys
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any

from tqdm.auto import tqdm

from ccg_rnng.ccg.category import Category, Functor
from ccg_rnng.errors import CcgRnngError, import_extra
from ccg_rnng.parser import Parser
from ccg_rnng.sentence import Sentence
from ccg_rnng.tree import Tree

import_extra("lambeq", "lambeq")

from lambeq import (  # noqa: E402
    BobcatParseError,
    CCGParser,
    CCGRule,
    CCGTree,
    CCGType,
    VerbosityLevel,
)
from lambeq.core.utils import (  # noqa: E402
    tokenised_batch_type_check,
    untokenised_batch_type_check,
)

_ATOMS = {
    "N": CCGType.NOUN,
    "NP": CCGType.NOUN_PHRASE,
    "S": CCGType.SENTENCE,
    "PP": CCGType.PREPOSITIONAL_PHRASE,
    "conj": CCGType.CONJUNCTION,
    **dict.fromkeys((",", ".", ";", ":", "LRB", "RRB", "LQU", "RQU"), CCGType.PUNCTUATION),
}
# They tune Bobcat's tagger and chart, and an RNNG has neither.
_BOBCAT_ONLY = {
    *("batch_size", "beam_size", "eisner_normal_form", "input_tag_score_weight"),
    *("max_parse_trees", "missing_cat_score", "missing_span_score"),
    *(
        f"{kind}_{name}"
        for kind in ("tag", "span")
        for name in ("top_k", "prob_threshold", "prob_threshold_strategy")
    ),
}


class RNNGParseError(BobcatParseError):
    def __str__(self) -> str:
        return f"ccg-rnng failed to parse {self.sentence!r}."


class RNNGParser(CCGParser):
    """It takes Bobcat's arguments, and also the options of `Parser.parse_all`, such as `beam`."""

    def __init__(
        self,
        model_name_or_path: str | PathLike[str] = "english",
        root_cats: Iterable[str] | None = None,
        device: Any = "cpu",
        cache_dir: str | PathLike[str] | None = None,
        force_download: bool = False,
        verbose: str = VerbosityLevel.PROGRESS.value,
        **options: Any,
    ) -> None:
        roots = root_cats if root_cats is None or isinstance(root_cats, str) else list(root_cats)
        super().__init__(root_cats=roots, verbose=_verbosity(verbose))
        name = "english" if model_name_or_path in ("bobcat", "bert") else model_name_or_path
        if isinstance(device, int):
            device = f"cuda:{device}" if device >= 0 else "cpu"
        self.parser = Parser.load(name, str(device))
        if not self.parser.rules:
            raise CcgRnngError("lambeq needs a model that gives CCG derivations")
        self._options = {key: value for key, value in options.items() if key not in _BOBCAT_ONLY}
        self.parser.parse_all([], root=roots, **self._options)  # to refuse bad options now

    def sentences2trees(
        self,
        sentences: Sequence[str] | Sequence[Sequence[str]],
        tokenised: bool = False,
        suppress_exceptions: bool = False,
        verbose: str | None = None,
    ) -> list[CCGTree | None]:
        verbose = _verbosity(verbose or self.verbose)
        has_type = tokenised_batch_type_check if tokenised else untokenised_batch_type_check
        if not has_type(sentences):
            kind = "lists of tokens" if tokenised else "strings"
            raise ValueError(f"with tokenised={tokenised}, the sentences must be a list of {kind}")
        read = [self._read(sentence, suppress_exceptions) for sentence in sentences]
        if verbose == VerbosityLevel.TEXT.value:
            print("Parsing sentences.", file=sys.stderr)
        parses = self.parser.parse_all(filter(None, read), root=self.root_cats, **self._options)
        trees: list[CCGTree | None] = []
        is_quiet = verbose != VerbosityLevel.PROGRESS.value
        for sentence in tqdm(read, "Parsing sentences", leave=False, disable=is_quiet):
            tree = next(parses).tree if sentence else None
            if tree and tree.failure and not suppress_exceptions:
                raise RNNGParseError(" ".join(sentence))
            trees.append(to_lambeq(tree) if tree and not tree.failure else None)
        return trees

    def _read(self, given: str | Sequence[str], suppress_exceptions: bool) -> Sentence:
        try:
            if not (sentence := self.parser.tokenizer.sentence(given)):
                raise CcgRnngError("sentence is empty.")
        except CcgRnngError as error:
            if not suppress_exceptions:
                raise ValueError(str(error)) from error
            return Sentence(())
        return sentence


def to_lambeq(tree: Tree[Category]) -> CCGTree:
    """Any derivation as lambeq's tree. Each node's `metadata["original"]` is our own."""

    def convert(node: Tree[Category], children: list[CCGTree]) -> CCGTree:
        own = _type_of(node.label)
        return CCGTree(
            node.word or None,
            rule=CCGRule.infer_rule([child.biclosed_type for child in children], own),
            biclosed_type=own,
            children=children,
            metadata={"original": node},
        )

    return tree.fold(convert)


def _type_of(category: Category) -> CCGType:
    if category.conj:
        conjunct = _type_of(category.with_conj(False))
        return conjunct >> conjunct
    if isinstance(category, Functor):
        return _type_of(category.result).slash(category.slash, _type_of(category.argument))
    return _ATOMS.get(category.target.name) or CCGType(category.target.name.lower())


def _verbosity(level: str) -> str:
    if not VerbosityLevel.has_value(level):
        raise ValueError(f"`{level}` is not a valid verbose value for RNNGParser.")
    return level

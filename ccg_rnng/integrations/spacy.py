"""A spaCy component, which spaCy finds by its entry point: `nlp.add_pipe("ccg_rnng")`.

spaCy imports this for every pipeline, so the parser is imported only when one is wanted.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from multiprocessing import parent_process
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ccg_rnng.errors import import_extra
from ccg_rnng.sentence import Sentence
from ccg_rnng.tree import Tree

import_extra("spacy", "spacy")

from spacy.language import Language  # noqa: E402
from spacy.tokens import Doc, Span, Token  # noqa: E402
from spacy.util import minibatch  # noqa: E402

if TYPE_CHECKING:
    from ccg_rnng.parser import Parser


class Component:
    """Sets each sentence's `_.derivation`, and each token's `_.category` and `_.confidence`."""

    def __init__(self, model: str, device: str | None, options: dict[str, Any]) -> None:
        self._source, self._device, self._options = model, device, options
        self._has_warned = False

    @cached_property
    def parser(self) -> "Parser":
        """Loaded late, since `from_disk` may yet name another model."""
        from ccg_rnng.parser import Parser

        return Parser.load(self._source, self._device)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        if parent_process():  # with `n_process`, spaCy's workers already share out the cores
            import torch

            torch.set_num_threads(1)
        for batch in minibatch(docs, batch_size):
            spans = [(span, own) for doc in batch for span in doc.sents if (own := _words(span))]
            parses = self.parser.parse_all(
                (self._sentence(own) for _, own in spans), **self._options
            )
            for (span, words), parse in zip(spans, parses, strict=True):
                _annotate(span, words, parse.tree)
            yield from batch

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        from ccg_rnng.nn.storage import save_description, save_weights

        model = self.parser.model
        Path(path).mkdir(parents=True, exist_ok=True)
        save_description(model, Path(path))
        save_weights(model.network, Path(path))

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "Component":
        from ccg_rnng.parser import Parser

        self.parser = Parser.load(Path(path), self._device)
        return self

    def _sentence(self, words: list[tuple[Token, str]]) -> Sentence:
        self._warn_of_split_word([token for token, _ in words])
        offsets = tuple((token.idx, token.idx + len(token)) for token, _ in words)
        return replace(self.parser.tokenizer.sentence([word for _, word in words]), offsets=offsets)

    def _warn_of_split_word(self, tokens: list[Token]) -> None:
        """spaCy splits `well-fed`, and a model that does not would take the hyphen for a dash."""
        if self._has_warned or "-" in self.parser.tokenizer.split_at:
            return
        for first, hyphen, last in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_tight = hyphen.text == "-" and not (first.whitespace_ or hyphen.whitespace_)
            if is_tight and first.is_alpha and last.is_alpha:
                self._has_warned = True
                logging.getLogger(__name__).warning(
                    "spaCy has split '%s-%s', which is one token to this model: set "
                    "nlp.tokenizer.token_match as in docs/recipes.md",
                    first.text,
                    last.text,
                )
                return


@Language.factory(
    "ccg_rnng",
    default_config={"model": "english", "device": None, "options": {}},
    requires=["token.is_sent_start"],
    assigns=["span._.derivation", "token._.category", "token._.confidence"],
)
def make_component(
    nlp: Language, name: str, model: str, device: str | None, options: dict[str, Any]
) -> Component:
    """`options` are those of `Parser.parse_all`."""
    _add_extensions()
    return Component(model, device, options)


def _add_extensions() -> None:
    for name in ("category", "confidence"):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    # Only plain values survive `Doc.to_bytes`, by which documents also pass between processes.
    Span.set_extension("derivation_nodes", default=None, force=True)
    Span.set_extension("derivation", getter=_derivation, force=True)


def _words(span: Span) -> list[tuple[Token, str]]:
    """spaCy has tokens for extra white space, and a merged token may have a space in it."""
    from ccg_rnng.text.characters import visible

    spelt = ((token, "-U+0020-".join(visible(token.text).split())) for token in span)
    return [(token, word) for token, word in spelt if word]


def _annotate(span: Span, words: list[tuple[Token, str]], tree: Tree[Any]) -> None:
    nodes, is_ccg = tree.postorder(), not isinstance(tree.label, str)
    plain = [(str(node.label), len(node.children), node.word, dict(node.notes)) for node in nodes]
    span._.derivation_nodes = is_ccg, plain
    if not tree.failure:
        for (token, _), leaf in zip(words, (n for n in nodes if not n.children), strict=True):
            own = token._
            own.category, own.confidence = str(leaf.label), leaf.notes.get("confidence")


def _derivation(span: Span) -> Tree[Any] | None:
    from ccg_rnng.ccg.category import Category

    if not (stored := span._.derivation_nodes):
        return None
    is_ccg, nodes = stored
    built: list[Tree[Any]] = []
    for label, arity, word, notes in nodes:
        first = len(built) - arity
        label = Category.parse(label) if is_ccg else label
        built[first:] = [Tree(label, tuple(built[first:]), word, notes)]
    return built[0]

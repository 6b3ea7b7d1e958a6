"""A stand-in for a parser, whose measures are easy to work out and depend on the left context."""

import math
import zlib
from itertools import islice
from types import SimpleNamespace

from ccg_rnng.settings import Settings
from ccg_rnng.surprisal.words import divide, measure
from ccg_rnng.text.tokenizer import Tokenizer

LONGEST = 200


def cost(previous, token):
    return 1 + zlib.crc32(f"{previous} {token}".encode()) % 1000 / 64


def costs(tokens):
    """Each token's surprisal, and then the end's."""
    return list(map(cost, ["", *tokens], [*tokens, ""]))


class Bigram:
    settings = Settings()
    tokenizer = Tokenizer()
    rule_names = (">", "<")
    fallbacks = ("!",)
    has_grammar = True
    context_after = None

    def __init__(self, costs=costs):
        self.costs, self.seen = costs, []

    def token_measures(self, sentences, beam=None, word_beam=None, ends=True):
        sentences = iter(sentences)
        while batch := list(islice(sentences, 3)):  # search reads ahead too
            self.seen += map(tuple, batch)
            yield from (self._measures(tokens)[: len(tokens) + ends] for tokens in batch)

    def _measures(self, tokens):
        assert tokens
        unit = math.nan if len(tokens) > LONGEST else 1.0
        return [
            SimpleNamespace(
                surprisal=unit * bits,
                syntactic=unit * bits / 4,
                lexical=unit * bits * 3 / 4,
                entropy=unit * index,
                open_nodes=unit * 2 * index,
                actions=unit * 3,
                lm_surprisal=None,
                rules={">": 0.5} if unit == 1 else {},
                status="too-long" if unit != 1 else "fallback" if token in self.fallbacks else "ok",
            )
            for index, (token, bits) in enumerate(
                zip([*tokens, ""], self.costs(tokens), strict=True)
            )
        ]


def word_rows(parser, texts, beam=None):
    return measure(parser, (divide(parser.tokenizer, text) for text in texts), beam, None)

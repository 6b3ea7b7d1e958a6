"""What a treebank teaches about a language model's pieces: their classes, and where tokens end."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ccg_rnng.arrays import Ints, Ragged
from ccg_rnng.errors import CcgRnngError
from ccg_rnng.nn.lm.causal import LanguageModel

# A piece's *kind* is how it begins. A special piece or a line break ends the sentence.
_MARKS = ".,-'\ufffd"  # the last is part of a character
END, SPACE, LETTER, DIGIT, OTHER, _FIRST_MARK = range(6)
KINDS = _FIRST_MARK + len(_MARKS)

_OWN_CLASSES = 512
_CLUSTERS = 256
CLASSES = _OWN_CLASSES + _CLUSTERS
_FEWEST_USES = 5
_ROLES = 200
_RIDGE = 2.0
_EMBEDDING_SHARE = 0.5
_ROUNDS = 10


class PieceTables(nn.Module):
    kinds: Tensor
    """[pieces]"""
    classes: Tensor
    """[pieces] The class of a token that begins with this piece."""
    inside: Tensor
    """[pieces, kinds] The log-odds that a piece of that kind, after this one, is in the same token.
    A full stop is after `Mr`, and is not after `dog`."""

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.register_buffer("kinds", torch.zeros(pieces, dtype=torch.int8))
        self.register_buffer("classes", torch.zeros(pieces, dtype=torch.int16))
        self.register_buffer("inside", torch.zeros(pieces, KINDS))

    def learn(
        self, model: LanguageModel, tokens: Ragged, roles: Sequence[Sequence[Hashable]]
    ) -> None:
        """From the pieces at each position, and a few facts about its place in the tree."""
        texts = model.piece_texts()
        kinds = kinds_of(texts, model.name)
        last_kinds = np.array([kind_of(text[-1:]) for text in texts])
        firsts = tokens.values[tokens.starts[tokens.sizes > 0]]
        roles = [own for own, size in zip(roles, tokens.sizes, strict=True) if size]
        self.kinds.copy_(torch.from_numpy(kinds))
        self.inside.copy_(torch.from_numpy(_inside_log_odds(tokens, kinds, last_kinds)).half())
        self.classes.copy_(_classes(texts, model.embeddings.cpu(), firsts, roles))


def kinds_of(texts: list[str], model: str) -> Ints:
    if wide := next((text for text in texts if re.search(r"\w \w", text)), None):
        cause = f"its piece '{wide}' holds two words, so the first would look ahead"
        raise CcgRnngError(cause, model)
    return np.array([kind_of(text) for text in texts])


def kind_of(text: str) -> int:
    if not text or "\n" in text or "\r" in text:
        return END
    if (first := text[0]).isspace():
        return SPACE
    if first.isalnum():
        return LETTER if first.isalpha() else DIGIT
    return _FIRST_MARK + _MARKS.index(first) if first in _MARKS else OTHER


def _inside_log_odds(tokens: Ragged, kinds: Ints, last_kinds: Ints) -> np.ndarray:
    """Counts, which back off from a piece to all that end in the same kind of character."""
    owners, pieces = tokens.owners, tokens.values
    steps = np.diff(owners)
    is_pair = steps <= 1  # the position of a sentence's end lies between sentences
    counts = np.zeros((len(kinds), KINDS, 2))
    np.add.at(counts, (pieces[:-1][is_pair], kinds[pieces[1:]][is_pair], steps[is_pair]), 1)
    pooled = np.ones((KINDS, KINDS, 2))
    pooled[:, [END, SPACE], 0] = 1e-6
    np.add.at(pooled, last_kinds, counts)
    counts += (pooled / pooled.sum(2, keepdims=True))[last_kinds]
    log_odds: np.ndarray = np.log(counts[..., 0] / counts[..., 1])
    return log_odds


def _classes(
    texts: list[str], embeddings: Tensor, firsts: Ints, roles: Sequence[Sequence[Hashable]]
) -> Tensor:
    """A common piece is a class by itself, with or without its space. The rest are clustered."""
    uses = Counter(texts[piece].strip() for piece in firsts.tolist())
    common = [text for text, count in uses.most_common(_OWN_CLASSES) if count >= _FEWEST_USES]
    numbers = {text: _CLUSTERS + i for i, text in enumerate(common)}
    own = torch.tensor([numbers.get(text.strip(), -1) for text in texts])
    embeddings = normalize(embeddings - embeddings.mean(0))
    behaviour = normalize(_likely_roles(embeddings, firsts, roles))
    vectors = torch.cat([behaviour, _EMBEDDING_SHARE * embeddings], dim=1)
    seen = torch.from_numpy(np.unique(firsts))
    clusters = (vectors @ _centres(vectors[seen]).T).argmax(1)
    return torch.where(own < 0, clusters, own)


def _likely_roles(embeddings: Tensor, firsts: Ints, roles: Sequence[Sequence[Hashable]]) -> Tensor:
    """[pieces, roles] By ridge regression, so that pieces which the treebank lacks have some."""
    common = Counter(role for own in roles for role in own).most_common(_ROLES)
    numbers = {role: i for i, (role, _) in enumerate(common)}
    columns = Ragged.of([[numbers[role] for role in own if role in numbers] for own in roles])
    seen, rows, uses = np.unique(firsts, return_inverse=True, return_counts=True)
    counts = np.zeros((len(seen), len(numbers)))
    np.add.at(counts, (rows[columns.owners], columns.values), 1)
    shares = torch.from_numpy(np.sqrt(counts / uses[:, None])).float()
    inputs = embeddings[seen]
    weighted = inputs.T * torch.from_numpy(np.log1p(uses)).float()
    gram = weighted @ inputs + _RIDGE * torch.eye(inputs.shape[1], dtype=inputs.dtype)
    return embeddings @ torch.linalg.solve(gram, weighted @ (shares - shares.mean(0)))  # type: ignore[no-any-return]


def _centres(vectors: Tensor) -> Tensor:
    """Spherical k-means (Dhillon and Modha 2001)."""
    centres = vectors[np.random.default_rng(0).permutation(len(vectors))[:_CLUSTERS]]
    for _ in range(_ROUNDS):
        nearest = (vectors @ centres.T).argmax(1)
        centres = normalize(torch.zeros_like(centres).index_add(0, nearest, vectors))
    return centres

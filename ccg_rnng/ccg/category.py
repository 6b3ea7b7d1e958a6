"""Categories: immutable values of which equal ones are the same object."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Final, NoReturn, TypeVar

from ccg_rnng.ccg import modalities
from ccg_rnng.syntax import NotationError, read_with

# Depth is bounded, so code may recurse over a category.
MAX_CATEGORY_DEPTH = 100
MAX_CATEGORY_ATOMS = 2000
MAX_CATEGORY_CHARACTERS = 100_000

FORWARD: Final = "/"
BACKWARD: Final = "\\"

PROLOG_NAMES = {
    **{name.lower(): name for name in ("S", "N", "NP", "PP", "PR", "LRB", "RRB", "LQU", "RQU")},
    **{"comma": ",", "period": ".", "semicolon": ";", "semi": ";", "colon": ":"},
}

_NAME = re.compile(r"[^\s\x00-\x1f\x7f-\x9f()\[\]{}<>/\\|:_']+|:")
_FEATURE = re.compile(r"(?!conj$)[\w+-]+(=[\w+-]+)?")
_VARIABLE = re.compile(r"var\d*")
_CCGBANK_MISPRINT = r"((S[b]\NP)/NP)/"
_PROLOG_VARIABLE = re.compile(r":(_\w*|x)")  # EasyCCG lowers the X of S[X] with all the rest
_MEASURES = ("arity", "depth", "size", "is_plain")
_INTERNED: dict[tuple[Any, ...], Any] = {}
_NLTK_VARIABLES: dict[Category, Any] = {}
_Kind = TypeVar("_Kind", bound="Category")


class CategoryError(NotationError):
    """A category that is malformed or past the limits."""


class Category:
    r"""An `Atom` or a `Functor`. Build functors with `/`, and with `//` for the backslash.

    >>> S, NP = Category.parse("S[dcl]"), Category.parse("NP")
    >>> verb = S // NP / NP
    >>> print(verb, verb.arity, verb.target)
    (S[dcl]\NP)/NP 2 S[dcl]
    >>> verb is Category.parse(r"s:dcl\np/np")
    True
    """

    __slots__ = ("_text", "arity", "conj", "depth", "is_plain", "size")

    _text: str
    arity: int
    """How many arguments it takes before it is an atom."""
    conj: bool
    """Whether it bears CCGbank's `[conj]`: a conjunct that has taken its conjunction."""
    depth: int
    is_plain: bool
    """Whether it has no variable and no slash with a modality, like a treebank's categories."""
    size: int
    """How many atoms it holds."""

    @staticmethod
    @lru_cache(maxsize=1 << 16)
    def parse(text: str) -> Category:
        """Read any supported notation. Co-indexation is accepted and left out."""
        if len(text) > MAX_CATEGORY_CHARACTERS:
            raise CategoryError(f"a category may have {MAX_CATEGORY_CHARACTERS} characters at most")
        if text == _CCGBANK_MISPRINT:
            mended = Category.parse(text.removesuffix("/"))
            logging.getLogger(__name__).warning("read CCGbank's malformed %s as %s", text, mended)
            return mended
        category: Category = read_with("category", _Builder, text, CategoryError)
        return category

    @staticmethod
    def from_nltk(category: Any) -> Category:
        """The counterpart of an `nltk.ccg` category."""
        variables: dict[Any, Category] = {}

        def convert(part: Any) -> Category:
            if part.is_var():
                return variables.setdefault(part, variable(len(variables)))
            if part.is_primitive():
                return Atom(part.categ(), filter(None, part.restrs()))
            signs = "".join(dict.fromkeys(part.dir().restrs()))
            slash, modality = part.dir().dir(), modalities.SPELLINGS[signs]
            return Functor(convert(part.res()), slash, convert(part.arg()), modality=modality)

        return convert(category)

    def to_nltk(self) -> Any:
        """The counterpart in `nltk.ccg`."""
        from nltk.ccg import api  # slow to import

        if self.conj:
            raise CategoryError(f"nltk.ccg cannot write the [conj] of {self}")
        if isinstance(self, Functor):
            if self.modality not in modalities.IN_NLTK:
                raise CategoryError(f"nltk.ccg cannot write the {self.modality} of {self}")
            slash = api.Direction(self.slash, modalities.IN_NLTK[self.modality])
            return api.FunctionalCategory(self.result.to_nltk(), self.argument.to_nltk(), slash)
        if self.is_variable:
            return _NLTK_VARIABLES.setdefault(self, api.CCGVar())
        return api.PrimitiveCategory(self.target.name, list(self.target.features))

    @property
    def target(self) -> Atom:
        """The atom that is left when every argument is taken."""
        return self.atoms[0]

    @property
    def arguments(self) -> tuple[tuple[str, Category], ...]:
        """Each slash and argument in written order, so the last is taken first."""
        if isinstance(self, Functor):
            return (*self.result.arguments, (self.slash, self.argument))
        return ()

    @property
    def atoms(self) -> tuple[Atom, ...]:
        """Every atom, in written order."""
        if isinstance(self, Functor):
            return self.result.atoms + self.argument.atoms
        assert isinstance(self, Atom)
        return (self,)

    @property
    def is_variable(self) -> bool:
        """Whether it is `var`, which stands for any category. `var2` and so on are others."""
        return not (self.is_plain or self.arity)

    @property
    def is_modifier(self) -> bool:
        r"""Whether it is `X/X` or `X\X`."""
        return isinstance(self, Functor) and self.result is self.argument

    @property
    def is_type_raised(self) -> bool:
        r"""Whether it is `T/(T\X)` or `T\(T/X)`."""
        match self:
            case Functor(outer, slash, Functor(inner, inner_slash, _)):
                return outer is inner and slash != inner_slash
        return False

    def with_conj(self, conj: bool = True) -> Category:
        """The same category with `[conj]` set or cleared."""
        if conj == self.conj:
            return self
        if isinstance(self, Functor):
            return Functor(self.result, self.slash, self.argument, conj, self.modality)
        return Atom(self.target.name, self.target.features, conj)

    def without_features(self) -> Category:
        """The same atoms and slashes, with no features, modalities or `[conj]`."""
        return _without_features(self)

    def __truediv__(self, argument: Category) -> Functor:
        return Functor(self, FORWARD, argument)

    def __floordiv__(self, argument: Category) -> Functor:
        return Functor(self, BACKWARD, argument)

    def __lt__(self, other: Category) -> bool:
        return self._text < other._text

    def __str__(self) -> str:
        return self._text

    def __format__(self, spec: str) -> str:
        return format(self._text, spec)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self, Functor):
            return Functor, (self.result, self.slash, self.argument, self.conj, self.modality)
        return Atom, (self.target.name, self.target.features, self.conj)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a category is immutable")

    __delattr__ = __setattr__


class Atom(Category):
    """A name with features, each either plain (`dcl`) or keyed (`case=ga`)."""

    __slots__ = ("features", "name")
    __match_args__ = ("name", "features")

    name: str
    features: tuple[str, ...]

    def __new__(cls, name: str, features: Iterable[str] = (), conj: bool = False) -> Atom:
        features = (features,) if isinstance(features, str) else tuple(features)
        known: Atom | None = _INTERNED.get((name, features, conj))
        if known is not None:
            return known
        if not _NAME.fullmatch(name):
            raise CategoryError(f"{name!r} cannot be the name of an atom")
        for feature in features:
            if not _FEATURE.fullmatch(feature):
                raise CategoryError(f"{feature!r} cannot be a feature of {name}")
        name = PROLOG_NAMES.get(name, name)
        features = tuple(feature.removesuffix("=true") for feature in features)
        text = f"{name}[{','.join(features)}]" if features else name
        is_plain = not _VARIABLE.fullmatch(text)
        return _intern(cls, text, conj, {"name": name, "features": features}, 0, 0, 1, is_plain)


class Functor(Category):
    """A category that takes `argument` on the side of its `slash` and gives `result`."""

    __slots__ = ("argument", "modality", "result", "slash")
    __match_args__ = ("result", "slash", "argument")

    result: Category
    slash: str
    argument: Category
    modality: str
    """Which rules may use the slash: one of `modalities.ALL`, or empty for any."""

    def __new__(
        cls,
        result: Category,
        slash: str,
        argument: Category,
        conj: bool = False,
        modality: str = "",
    ) -> Functor:
        known: Functor | None = _INTERNED.get((result, slash, argument, modality, conj))
        if known is not None:
            return known
        require_category(result)
        require_category(argument)
        if slash not in (FORWARD, BACKWARD):
            raise CategoryError(f"{slash!r} is not a slash")
        if modality and modality not in modalities.ALL:
            raise CategoryError(f"{modality!r} is not one of {' '.join(modalities.ALL)}")
        depth, size = max(result.depth, argument.depth) + 1, result.size + argument.size
        if depth > MAX_CATEGORY_DEPTH or size > MAX_CATEGORY_ATOMS:
            raise CategoryError(
                f"a category may have {MAX_CATEGORY_ATOMS} atoms "
                f"and {MAX_CATEGORY_DEPTH} levels of slashes at most"
            )
        text = _as_part(result) + slash + modalities.written(modality, _as_part(argument))
        parts = {"result": result, "slash": slash, "argument": argument, "modality": modality}
        is_plain = result.is_plain and argument.is_plain and not modality
        return _intern(cls, text, conj, parts, result.arity + 1, depth, size, is_plain)

    def with_parts(self, result: Category, argument: Category) -> Functor:
        """The same slash between another result and argument."""
        return Functor(result, self.slash, argument, self.conj, self.modality)


class _Builder:
    def atom(self, parts: list[str]) -> Atom:
        lists = ("X" if _PROLOG_VARIABLE.fullmatch(text) else text for text in parts[1:])
        return Atom(parts[0].strip("'"), re.findall(r"[\w+=-]+", " ".join(lists)))

    def functor(self, parts: list[Any]) -> Functor:
        result, slash, argument = parts
        return Functor(result, slash[0], argument, modality=modalities.SPELLINGS[slash[1:]])

    def indexed(self, parts: list[Category]) -> Category:
        return parts[0]

    def conjunct(self, parts: list[Category]) -> Category:
        return parts[0].with_conj()


def variable(number: int) -> Atom:
    """`var`, `var2`, `var3` and so on, for numbers from 0."""
    return Atom(f"var{number + 1}" if number else "var")


def require_category(value: object) -> None:
    """Text where a category belongs is the likeliest slip in a notebook."""
    if not isinstance(value, Category):
        raise TypeError(f"expected a Category, not {value!r}: use Category.parse")


def _as_part(category: Category) -> str:
    return f"({category})" if category.arity or category.conj else str(category)


def _intern(
    kind: type[_Kind], text: str, conj: bool, parts: dict[str, Any], *measures: int
) -> _Kind:
    category = object.__new__(kind)
    fields = {"_text": text + "[conj]" * conj, "conj": conj, **parts}
    for name, value in (*fields.items(), *zip(_MEASURES, measures, strict=True)):
        object.__setattr__(category, name, value)
    interned: _Kind = _INTERNED.setdefault((*parts.values(), conj), category)
    return interned


@lru_cache(maxsize=1 << 16)
def _without_features(category: Category) -> Category:
    if isinstance(category, Functor):
        result, argument = category.result, category.argument
        return Functor(_without_features(result), category.slash, _without_features(argument))
    return Atom(category.target.name)

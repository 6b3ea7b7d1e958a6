"""Tree rotations that keep a derivation's meaning (Stanojević and Steedman 2019).

Composition is associative: `f (g x)` means what `(f ∘ g) x` does. Where slashes point forward the
first branches right and the second left. Where they point backward it is the other way round.
"""

from dataclasses import dataclass

from ccg_rnng.branching.licences import Composition, composed, raised
from ccg_rnng.branching.nodes import Node, phrase, rewritten
from ccg_rnng.ccg.category import Atom, Category
from ccg_rnng.ccg.rules import RuleSet

_FORWARD_APPLICATION, _BACKWARD_APPLICATION = Composition(True, 0), Composition(False, 0)
_NP, _S = Atom("NP"), Atom("S")


@dataclass(frozen=True)
class Rotations:
    """Each rotation gives a node of the same category over the same words, or else None."""

    rules: RuleSet
    keep_ignored: bool = False
    """Whether new phrases keep ignored features: C&C calls `the cat` NP[nb], and CCGbank NP."""
    as_in_ccgtools: bool = False
    """Keep the limits of the published counts: raise only NP over S, compose into no NP, and
    compose backward only to degree 1."""

    def left_branching(self, root: Node) -> Node:
        """Join each word to those before it as soon as type raising and composition allow."""
        return rewritten(root, self._leftward, self.rules)

    def normal_form(self, root: Node) -> Node:
        """Compose and raise only where application will not do (Eisner 1996), as treebanks do."""
        return rewritten(root, self._toward_application, self.rules)

    def rightmost(self, root: Node) -> Node:
        """The normal form, but with backward functors composed, which puts off their steps."""
        return rewritten(root, self._rightward, self.rules)

    def _leftward(self, node: Node) -> Node | None:
        if lowered := self._lowered(node):
            return lowered
        if _is_forward(node):
            return self._compose_early(node)
        if turned := self._apply_first(node):
            return turned
        clause = self._raised(node)
        return clause and self._compose_early(clause)

    def _toward_application(self, node: Node) -> Node | None:
        return self._lowered(node) or self._apply_first(node)

    def _rightward(self, node: Node) -> Node | None:
        rotate = self._apply_first if _is_forward(node) else self._compose_early
        return self._lowered(node) or rotate(node)

    def _compose_early(self, node: Node) -> Node | None:
        """`f (g x)` becomes `(f ∘ g) x`."""
        assert node.composition is not None
        forward, degree = node.composition
        f, argument = node.functor_and_argument
        if forward and argument.composition:
            if self.as_in_ccgtools and argument.label.without_features() is _NP:
                return None
            argument = self._lowered(argument) or argument
            argument = self._raised(argument) or argument
        inner = argument.composition
        if inner is None or inner.forward != forward or inner.degree > degree:
            return None
        if self.as_in_ccgtools and not forward and inner.degree < degree:
            return None
        g, x = argument.functor_and_argument
        both = self._step(Composition(forward, degree - inner.degree + 1), f, g)
        return both and self._step(inner, both, x, node.label)

    def _apply_first(self, node: Node) -> Node | None:
        """`(f ∘ g) x` becomes `f (g x)`."""
        assert node.composition is not None
        forward, degree = node.composition
        functor, x = node.functor_and_argument
        inner = functor.composition
        if inner is None or inner.forward != forward:
            return None
        if not inner.degree:
            # In `(f ∘ g) y x`, y goes first. This goes no deeper than a category has arguments.
            turned = self._apply_first(functor)
            return turned and node.over((turned, x) if forward else (x, turned), self.rules)
        f, g = functor.functor_and_argument
        applied = self._step(node.composition, g, x)
        outer = Composition(forward, inner.degree + degree - 1)
        return applied and self._step(outer, f, applied, node.label)

    def _raised(self, node: Node) -> Node | None:
        r"""`NP S\NP` becomes `S/(S\NP) S\NP`. Nothing is raised to wait for a mere modifier."""
        if node.composition != _BACKWARD_APPLICATION or node.role.adjoins:
            return None
        argument, functor = node.children
        if self.as_in_ccgtools and not (
            self.rules.normal(argument.label) is _NP and node.label.without_features() is _S
        ):
            return None
        label = raised(self.rules, argument.label, node.label)
        if label is None:
            return None
        subject = phrase(self.rules, label, (argument,))
        return self._step(_FORWARD_APPLICATION, subject, functor, node.label)

    def _lowered(self, node: Node) -> Node | None:
        """A raised argument that is only applied need not have been raised."""
        assert node.composition is not None
        argument, functor = node.functor_and_argument
        if node.composition.degree or not argument.role.raises:
            return None
        application = Composition(not node.composition.forward, 0)
        return self._step(application, functor, argument.children[0], node.label)

    def _step(
        self, composition: Composition, functor: Node, argument: Node, label: Category | None = None
    ) -> Node | None:
        """The node that this composition makes, if the rules allow it and let it be `label`."""
        left, right = (functor, argument) if composition.forward else (argument, functor)
        label = label or composed(
            self.rules, composition, left.label, right.label, self.keep_ignored
        )
        if label is None:
            return None
        node = phrase(self.rules, label, (left, right))
        return node if node.composition == composition else None


def _is_forward(node: Node) -> bool:
    return node.composition is not None and node.composition.forward

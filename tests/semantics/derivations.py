"""Derivations for tests: written compactly, generated, and rearranged."""

import re
from itertools import count

from hypothesis import strategies as st

from ccg_rnng import Tree
from ccg_rnng.ccg.category import BACKWARD, FORWARD, Category, Functor
from ccg_rnng.ccg.readings import Operation, read_step
from ccg_rnng.ccg.rules import RuleSet

RULES = RuleSet.load("ccgbank")
C = Category.parse


def derivation(text):
    """`< NP the:NP/N owl:N >` is a node; `?` for its label takes the first result of the rules."""
    stack = [[]]
    for token in text.split():
        if token == "<":
            stack.append([])
        elif token == ">":
            label, *children = stack.pop()
            labels = [child.label for child in children]
            category = RULES.combine(*labels)[0].result if label == "?" else C(label)
            stack[-1].append(Tree(category, tuple(children)))
        elif not stack[-1] and len(stack) > 1:
            stack[-1].append(token)
        else:
            word, written = token.split(":", 1)
            notes = {"indexed": written} if re.search("[_{]", written) else {}
            stack[-1].append(Tree(C(written), word=word, notes=notes))
    return stack[0][0]


def combined(functor, other, degree):
    """The composition of this degree, with the functor on the side that its slash asks for."""
    label = functor.label.result
    for slash, argument in other.label.arguments[other.label.arity - degree :]:
        label = Functor(label, slash, argument)
    return Tree(label, (functor, other) if functor.label.slash == FORWARD else (other, functor))


ARGUMENTS = [C(text) for text in ["NP", "NP", "N", "PP", r"S[b]\NP", "S[dcl]/NP", "S[em]"]]


@st.composite
def derivations(draw):
    """Sentences with modifiers, control, extraction, coordination and type changes."""
    names = (f"word{number}" for number in count())

    def derive(category, depth):
        ways = ["apply", "apply", "modify", "coordinate", "compose", "change"]
        way = draw(st.sampled_from(ways + ["word"] * depth)) if depth < 5 else "word"
        slash = draw(st.sampled_from([FORWARD, BACKWARD]))
        argument = category if way == "modify" else draw(st.sampled_from(ARGUMENTS))
        depth += 1
        if way in ("apply", "modify"):
            functor = derive(Functor(category, slash, argument), depth)
            return combined(functor, derive(argument, depth), 0)
        if way == "compose" and category.arity:
            functor = derive(Functor(category.result, slash, argument), depth)
            other = derive(Functor(argument, category.slash, category.argument), depth)
            return combined(functor, other, 1)
        if way == "coordinate":
            left, conjunction = derive(category, depth), Tree(C("conj"), word=next(names))
            right = Tree(category.with_conj(), (conjunction, derive(category, depth)))
            return Tree(category, (left, right))
        if way == "change" and category.is_modifier:
            return Tree(category, (derive(C(r"S[pss]\NP"), depth),))
        return Tree(category, word=next(names))

    return derive(C("S[dcl]"), 0)


def _composition(tree):
    """The functor, the other child and the degree, if this step applies or composes."""
    if len(tree.children) != 2:
        return None
    operation, at, degree = read_step(RULES, tree.label, tuple(c.label for c in tree.children))
    if operation is not Operation.COMPOSE:
        return None
    return tree.children[at], tree.children[1 - at], degree


def rearranged(tree, random, reorder=False):
    """A derivation that differs only by type raising and composition.

    With `reorder`, crossed composition may move words too.
    """

    def rewrite(node, children):
        node = Tree(node.label, tuple(children), node.word, node.notes)
        if not (step := _composition(node)) or random.random() < 0.3:
            return node
        functor, other, degree = step
        inner = _composition(other)
        if inner and inner[2] <= degree and random.random() < 0.7:
            # f (g x) becomes (f . g) x
            middle, last, inner_degree = inner
            if reorder or middle.label.slash == functor.label.slash:
                first = combined(functor, middle, degree - inner_degree + 1)
                return combined(first, last, inner_degree)
        if degree == 0:
            slash = BACKWARD if functor.label.slash == FORWARD else FORWARD
            raised = Tree(Functor(functor.label.result, slash, functor.label), (other,))
            return combined(raised, functor, 0)
        return node

    return tree.fold(rewrite).fold(rewrite)

import pytest

lambeq = pytest.importorskip("lambeq")

from ccg_rnng.integrations.lambeq import RNNGParser  # noqa: E402

N, S = lambeq.AtomicType.NOUN, lambeq.AtomicType.SENTENCE


@pytest.fixture(scope="module")
def parser():
    return RNNGParser(verbose="suppress", root_cats=["S"], tag_top_k=50, beam=8)


def test_sentences_become_circuits(parser):
    sentences = [
        "Ada sails to the island",
        "The cook and the mate quickly ate the fish that we caught.",
    ]
    diagrams = parser.sentences2diagrams(sentences)
    assert isinstance(parser, lambeq.CCGParser) and [each.cod for each in diagrams] == [S, S]
    rewriter = lambeq.Rewriter(["prepositional_phrase", "determiner"])
    sizes = {N: 1, S: 1, lambeq.AtomicType.PREPOSITIONAL_PHRASE: 1}
    ansatz = lambeq.IQPAnsatz(sizes, n_layers=1)
    for diagram in diagrams:
        assert ansatz(lambeq.RemoveCupsRewriter()(rewriter(diagram).normal_form())).free_symbols


def test_a_diagram_is_the_one_drawn_by_hand(parser):
    from lambeq.backend.grammar import Cup, Id, Word

    words = Word("Ada", N) @ Word("likes", N.r @ S @ N.l) @ Word("Bo", N)
    found = parser.sentence2diagram(["Ada", "likes", "Bo", "."], tokenised=True)
    assert (
        found.normal_form()
        == (words >> Id(N @ N.r @ S) @ Cup(N.l, N) >> Cup(N, N.r) @ Id(S)).normal_form()
    )


def test_root_cats_are_obeyed():
    parser = RNNGParser("bobcat", ("NP", "N"), verbose="suppress")
    assert parser.sentence2diagram("The ferry sails").cod == N


def test_failures_are_raised_or_keep_their_places(parser):
    sentences = ["", "Ada sleeps", "Ada " * 1001]
    trees = parser.sentences2trees(sentences, suppress_exceptions=True)
    assert [tree and tree.text for tree in trees] == [None, "Ada sleeps", None]
    with pytest.raises(ValueError, match="empty"):
        parser.sentences2trees(sentences)
    with pytest.raises(lambeq.BobcatParseError):
        parser.sentences2trees(sentences[1:])
    with pytest.raises(ValueError, match="lists of tokens"):
        parser.sentences2trees(sentences, tokenised=True)
    with pytest.raises(TypeError, match="colour"):
        RNNGParser(colour=1)

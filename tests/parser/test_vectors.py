import numpy as np
import pytest

from ccg_rnng import Category, CcgRnngError, Parser, Tree
from ccg_rnng.tree import failed_tree
from ccg_rnng.vocab.views import as_predicted
from examples.plain_rnng import PlainRNNG
from tests.models import sample, untrained
from tests.nn.discriminative import PlainDiscriminativeRNNG


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"grammar": "cfg", "strategy": "bottom-up"},
        {"model": "discriminative", "structured_categories": True},
        {"preset": "tagami-bekki"},
    ],
    ids=str,
)
def test_vectors_equal_the_plain_models_alone_and_in_a_batch(options):
    model = untrained(**options)
    parser, trees = Parser(model), sample(model.settings.grammar)[:70]
    plain = (PlainRNNG if model.settings.generative else PlainDiscriminativeRNNG)(model)
    together = list(parser.vectors_all(trees))
    for tree, found in list(zip(trees, together, strict=True))[::17]:
        expected = plain.node_vectors(as_predicted(tree, model.settings)).detach().numpy()
        assert len(found) == len(list(tree.spans()))
        np.testing.assert_allclose(found, expected, atol=1e-5)
        np.testing.assert_allclose(parser.vectors(tree), found, atol=1e-5)


def test_a_tree_without_vectors_keeps_its_place():
    parser, good = Parser(untrained()), sample("ccg")[0]
    trees = [Tree(Category.parse("Q"), word="Hm"), good, failed_tree(["of"], "not-found")]
    assert [each is None for each in parser.vectors_all(trees)] == [True, False, True]
    with pytest.raises(CcgRnngError, match="Q is not among"):
        parser.vectors(trees[0])
    with pytest.raises(CcgRnngError, match=r"\.tree"):
        parser.vectors(parser.parse("Cats sleep."))


def test_parse_writes_an_archive(cli, trained, tmp_path):
    text = f"Cats sleep.\n{'Cats ' * 1001}\nDogs chase cats.\n"
    result = cli("parse", trained(), "--vectors", tmp_path / "a.npz", input=text)
    assert result.stdout == cli("parse", trained(), input=text).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["a.npz"]
    parser, saved = Parser.load(trained()), np.load(tmp_path / "a.npz")
    tree, own = parser.parse("Dogs chase cats.").tree, saved["id"] == 3
    assert set(saved["id"]) == {1, 3}
    np.testing.assert_allclose(saved["vectors"][own], parser.vectors(tree), atol=1e-5)
    columns = saved["labels"][saved["label"]][own], saved["start"][own], saved["end"][own]
    assert list(zip(*columns, strict=True)) == [(str(n.label), i, j) for n, i, j in tree.spans()]


def test_the_example_finds_and_draws_neighbours(trained, tmp_path, capsys):
    pytest.importorskip("matplotlib")
    from examples.nearest_phrases import SHOWN, main

    (tmp_path / "a.txt").write_text("\n\n".join(" ".join(t.words) for t in sample("ccg")[:20]))
    main(trained(), tmp_path / "a.txt", tmp_path / "a.png")
    assert capsys.readouterr().out.count(" | ") == 2 * SHOWN
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")

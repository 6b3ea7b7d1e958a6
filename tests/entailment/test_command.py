"""`ccg-rnng entails`, and the files that it reads."""

import csv
import io
import json

import pytest

from ccg_rnng import Problem, read_problems

PROBLEMS = [
    Problem(("Every owl slept.",), "Every old owl slept.", "7", "entailment"),
    Problem(("No owl slept.",), "An owl slept.", "8", "neutral"),
]
JSON_LINES = "".join(json.dumps(problem._asdict()) + "\n\n" for problem in PROBLEMS)
SICK = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\r\n" + "".join(
    f"{each.id}\t{each.premises[0]}\t{each.hypothesis}\t4.5\t{each.label.upper()}\r\n"
    for each in PROBLEMS
)
FRACAS = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE fracas-problems SYSTEM "fracas-problems.dtd">
<fracas-problems>
<comment class="section">1 OWLS</comment>
<problem id="7" fracas_answer="yes">
  <p idx="1">
    Every owl slept.
  </p><q>Did every old owl sleep?</q><h>Every old owl slept.</h>
</problem>
<problem id="8" fracas_answer="unknown"><p>No owl slept.</p><h>An owl slept.</h></problem>
</fracas-problems>
"""


@pytest.mark.parametrize("text", [JSON_LINES, SICK, FRACAS], ids=["json", "sick", "fracas"])
def test_each_format_gives_a_row_for_each_problem_and_scores(cli, parser, tmp_path, text):
    (tmp_path / "problems").write_bytes(text.encode("utf-8-sig"))
    assert [each[:4] for each in read_problems(tmp_path / "problems")] == [p[:4] for p in PROBLEMS]
    result = cli("entails", "english", tmp_path / "problems")
    assert result.stdout == "id\tanswer\tstatus\n7\tentailment\tok\n8\tcontradiction\tok\n"
    scores = "accuracy 50.0 (1 of 2), precision 50.0 (1 of 2), recall 100.0 (1 of 1)\n"
    assert result.stderr == f"1 owls: {scores}" * (text is FRACAS) + scores


def test_a_cell_may_be_any_size(tmp_path):
    (tmp_path / "problems").write_text(SICK.replace("4.5", "4" * 200_000))
    assert read_problems(tmp_path / "problems") == PROBLEMS


def test_without_labels_there_are_no_scores(cli, parser):
    result = cli("entails", "english", input='{"premises": "Kim slept.", "hypothesis": ""}')
    assert (result.stdout.splitlines()[1], result.stderr) == ("1\tneutral\tno-formula", "")


def test_explain_and_tptp_show_the_work(cli, parser, tmp_path):
    problem = {"id": "../a\tb", "premises": ["Kim slept."], "hypothesis": "Someone slept."}
    result = cli("entails", "english", "--explain", "--tptp", tmp_path, input=json.dumps(problem))
    [row] = csv.DictReader(io.StringIO(result.stdout), delimiter="\t")
    assert (row["id"], row["axioms"]) == ("../a\tb", "person(kim)")
    assert row["premises"] == "exists e1.(sleep(e1) & agent(e1,kim))"
    [file] = tmp_path.iterdir()
    assert "fof(axiom_1, axiom, person_x(kim)).\n" in file.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "there are no problems"),
        ("Kim slept.\n", "two of which are sentence_A and sentence_B"),
        (SICK + "9\tKim slept.\n", "<stdin>:4: this row has 2 columns"),
        ('{"premises": ["Kim slept."]}', "<stdin>:1: a problem needs 'premises'"),
        (JSON_LINES + "{oops", "<stdin>:5: this line is not JSON"),
        (JSON_LINES.replace("neutral", "maybe"), "<stdin>:3: the label 'maybe'"),
        (JSON_LINES.replace('"8"', r'"\ud800"'), "<stdin>:3: this line escapes half"),
        ("<a><b></a>", "this is not XML"),
        ("<a/>", "has no <problem>"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(cli, parser, text, cause):
    result = cli("entails", "english", input=text)
    assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr


def test_a_model_of_another_grammar_is_refused(cli, trained):
    result = cli("entails", trained(grammar="cfg"), input=JSON_LINES)
    assert result.exit_code == 2 and "CCGbank's grammar" in result.stderr


def test_the_bundled_model_decides_a_syllogism(cli):
    premises = ["Every sailor owns a boat.", "Omar is a sailor."]
    problem = json.dumps({"premises": premises, "hypothesis": "Omar owns a boat."})
    assert cli("entails", "english", input=problem).stdout.endswith("1\tentailment\tok\n")

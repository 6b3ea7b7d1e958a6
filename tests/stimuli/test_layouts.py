"""Each table is read as its author meant, or refused with options that settle it.

Tables are written on one line, with ` / ` between rows.
"""

# ruff: noqa: E501  (a case reads best on one line)

import shlex

import pytest

from ccg_rnng.cli.surprisal import command
from ccg_rnng.errors import CcgRnngError
from tests.surprisal.bigram import Bigram, cost, costs


def keywords(options):
    given = command.make_context("surprisal", ["MODEL", *shlex.split(options)]).params
    return {
        k: v for k, v in given.items() if k not in ("model", "file", "out", "device", "threads")
    }


@pytest.fixture
def read(run):
    """The sentences that the model is given."""

    def read(table, options="", name="stimuli.csv"):
        parser = Bigram()
        run(table.replace(" / ", "\n") + "\n", name, parser, **keywords(options))
        return sorted(" ".join(tokens) for tokens in parser.seen)

    return read


def surprisals(run, table, options=""):
    return [row["surprisal"] for row in run(table.replace(" / ", "\n"), **keywords(options))]


CLEAR = [
    # Sentences
    ("item,sentence / 1,Owls hunt / 1,Owls hoot / 2,3 owls sat.", "", "3 owls sat .|Owls hoot|Owls hunt"),
    ("item,cond,text / 1,a,owls hunt / 1,b,owl hunts", "", "owl hunts|owls hunt"),
    ("sentence / Owls hunt. / eBay sells. / Mice hide", "", "Mice hide|Owls hunt .|eBay sells ."),
    ('text / Owls hunt. / "Say a word, text, or hum."', "", "Owls hunt .|Say a word , text , or hum ."),
    ("text / Owls hunt. / Say a word, text, or hum.", "", "Owls hunt .|Say a word , text , or hum ."),
    ("item,roi,sentence / 1,2,Owls hunt / 2,2,Mice hide", "", "Mice hide|Owls hunt"),
    ("context,sentence / It was dark.,Owls hunt.", "", "Owls hunt ."),
    ("sentence,question / Owls hunt.,Do owls hunt?", "", "Owls hunt ."),
    ("sentence / Sit and/or go. / Sit. / Go.", "", "Go .|Sit .|Sit and/or go ."),
    ('sentence / "Owls hunt / at night." / "Mice hide. / Cats wait."', "", "Cats wait .|Mice hide .|Owls hunt at night ."),
    ("sentence / Short- as well as long-eared owls sit. / 3 owls ate 5% of it.", "", "3 owls ate 5 % of it .|Short- as well as long-eared owls sit ."),
    # Regions
    ("item,region,text / 1,1,AN OWL / 1,2,MET DR. / 1,3,LI.", "", "AN OWL MET DR. LI ."),
    ("item,region,text / Block A,, / 1,2,sat. / 1,1,An owl", "", "An owl sat ."),
    ("item,region,sentence / 1,1,An owl / 1,2,ate a / 1,3,mouse.", "", "An owl ate a mouse ."),
    ("item,chunk,sentence / 1,2,hoots / 1,1,Ollie", "", "Ollie hoots"),
    ("item,region,text / 1,1,An owl / 1,2,sat / 1,1,A cat / 1,2,sat", "", "A cat sat|An owl sat"),
    ("item,cond_name,region,s / 1,a,1,An owl / 1,a,2,sat / 1,b,1,A cat / 1,b,2,sat", "--column s", "A cat sat|An owl sat"),
    # Words
    ("item,zone,word,rt / 1,2,sit.,3 / 1,1,Owls,5 / mean,,,4", "", "Owls sit ."),
    ("item,word, / 1,Owls,ask the lab / 1,sit., / 2,Go, / 2,on.,", "", "Go on .|Owls sit ."),
    ("item,word,rt / 1,FEED,9 / 1,A,8 / 1,CAT,7", "", "FEED A CAT"),
    ("item,word,tag / 1,An,D / 1,owl,N / 1,sat,V / 2,It,N / 2,ran,V", "", "An owl sat|It ran"),
    ("item,condition,word / 1,a,Owls / 1,a,sit / 1,b,Cats / 1,b,sit", "", "Cats sit|Owls sit"),
    ("item,zone,condition,word / 1,1,x,An / 1,2,key,owl / 1,3,x,sat", "", "An owl sat"),
    ("item,zone,condition,word / 1,1,x,An / 1,2,x,owl / 1,3,key,sat", "", "An owl sat"),
    ("item,cond,word / 1,a,owls / 1,a,sit. / 1,b,we / 1,b,go.", "", "owls sit .|we go ."),
    ("item,key,word / 1,0,an / 1,0,old / 1,1,owl / 1,0,sat", "", "an old owl sat"),
    ("set,word / x,Owls / x,sit. / y,Cats / y,run.", "", "Cats run .|Owls sit ."),
    ("item,word_id,word / 1,1,Owls / 1,2,sit / 2,3,Cats / 2,4,run", "", "Cats run|Owls sit"),
    ("item,word / 1,Owls / 1,sit / 2,Go / 2,on / 1,Owls / 1,sit", "", "Go on|Owls sit"),
    ("item,word,rt / 1,We,9 / 1,do,8 / 1,do,7 / 1,that.,6", "", "We do do that ."),
    ("word / Pre- / and / post-war / 1914 / maps.", "", "Pre- and post-war 1914 maps ."),
    ("word / MRS. / BO / MET / MS. / LI.", "", "MRS. BO MET MS. LI ."),
    ('sentence / "Owls /  / They hunt."', "", "Owls|They hunt ."),
    ('item,region,text / 1,1,"Owls /  / They" / 1,2,hunt.', "", "Owls|They hunt ."),
    ('cue,word / "Owls /  / They eat",mice', "--context cue", "They eat mice"),
    ("word,n,key / An,1,0 / old,2,0 / owl,3,1 / sat,4,0", "", "An old owl sat"),
    ("word,sentence / Owls,Owls sit. / sit.,Owls sit.", "--column word", "Owls sit ."),
    ("item,word / 1,Owls / 1,sit / \ufeffitem,word / 2,Go / 2,on", "", "Go on|Owls sit"),
    ("item,word / 1,Owls / 1\u200b,s\xadit / 1,\u200b / 1,down", "", "Owls sit down"),
    ("token / <s> / owls / sit / </s> / <s> / cats / run / </s>", "", "cats run|owls sit"),
    ("token / Owls / sit / . / Cats / do / n't", "--pretokenized", "Cats do n't|Owls sit ."),
    ("zone,who,word / 1,x,Owls / 1,y,Owls / 1,z,Owls / 2,x,sit / 2,z,sit", "", "Owls sit"),
    ('"n","word" / "1",1,"Owls" / "2",2,"sit."', "", "Owls sit ."),
    ("word,text / Owls,Owls sit down. / sit,Owls sit down.", "--column word", "Owls sit"),
    # Context, and a column for each region
    ("cue,word / Owls eat,mice / Owls eat,hay", "--context cue", "Owls eat hay|Owls eat mice"),
    ("a,b,word / Owls,eat,mice", "--context a --context b", "Owls eat mice"),
    ("a,b,c / An owl,ate,mice / Owls,,sit", "--column a --column b --column c", "An owl ate mice|Owls sit"),
]  # fmt: skip


@pytest.mark.parametrize(("table", "options", "sentences"), CLEAR)
def test_a_table_that_leaves_no_doubt_is_read(read, table, options, sentences):
    assert read(table, options) == sentences.split("|")


DOUBTFUL = [
    ("item,part,sentence / 1,1,An owl / 1,2,ate mice.", "", "--rows regions --group item", "An owl ate mice ."),
    ("id,text / 1,An owl / 2,ate the / 3,mice.", "", "--rows regions --group none", "An owl ate the mice ."),
    ("text / an owl / sat", "", "--rows regions --group none", "an owl sat"),
    ("item,v,sentence / 1,a,owls sit / 1,b,owls sat", "", "--rows sentences", "owls sat|owls sit"),
    ("item,region,text / 1,1,Der Hund / 1,2,Annas Katze", "", "--rows regions --group item", "Der Hund Annas Katze"),
    ("item,word,cond / 1,An,x / 1,owl,x / 1,sat,y / 1,down,y", "", "--rows words --group item --order none", "An owl sat down"),
    ("item,word,cond / 1,We,x / 1,saw,x / 1,Ann,y / 1,Lee,y", "", "--rows words --group item --order none", "We saw Ann Lee"),
    ("item,kind,word / 1,a,Owls / 1,a,sit / 1,b,Cats / 1,b,sit", "", "--rows words --group item --group kind --order none", "Cats sit|Owls sit"),
    ("set,word / 7,owls / 7,sit / 8,cats / 8,sit", "", "--rows words --group set --order none", "cats sit|owls sit"),
    ("set,zone,word / x,1,Owls / x,2,sit / y,3,Cats / y,4,sit", "", "--rows words --group set --order zone", "Cats sit|Owls sit"),
    ("trial,k,word / 1,1,Owls / 1,2,sit / 1,1,Owls / 1,2,sit", "", "--rows words --group trial --order k", "Owls sit"),
    ("item,k,word / 1,1,An / 1,3,sat / 1,2,owl", "", "--rows words --group item --order k", "An owl sat"),
    ("set,k,word / x,1,Owls / y,1,Cats / x,2,sit / y,2,run", "", "--rows words --group set --order k", "Cats run|Owls sit"),
    ("id,lead,word / 1,Owls eat,mice / 2,We flew to,Rome", "", "--rows targets --context lead", "Owls eat mice|We flew to Rome"),
    ("id,lead,word / 1,We flew to,Rome", "", "--rows targets --context lead", "We flew to Rome"),
    ("item,lead,word / 1,We met,Ann / 1,We fed,Bo", "", "--rows targets --context lead", "We fed Bo|We met Ann"),
    ("item,lead,text / 1,The owls,ate mice.", "", "--rows sentences --context lead", "The owls ate mice ."),
    ("item,lead,text / 1,Today,owls sit.", "", "--rows sentences --context lead", "Today owls sit ."),
    ("item,prefix,text / 1,We know that,Ann left.", "", "--rows sentences --context prefix", "We know that Ann left ."),
    ("item,sentence / 1,When we sat / 1,Ann left.", "", "--rows regions --group item", "When we sat Ann left ."),
    ("sentence,ending / Owls eat,mice", "", "--column ending --rows targets --context sentence", "Owls eat mice"),
    ("item,word,count / 1,Eule,3 / 1,Heu,9", "", "--rows targets", "Eule|Heu"),
    ("word,count / owl,12 / hay,40", "", "--rows targets", "hay|owl"),
    ("item,word / 1,Owl / 2,Hay", "", "--rows targets", "Hay|Owl"),
    ("word / owl / Rome / hay", "", "--rows targets", "Rome|hay|owl"),
    ("item,word / 1,owl / 1,hoot / 2,cat / 2,purr", "", "--rows targets", "cat|hoot|owl|purr"),
    ("word / Ann / Bo / Cy", "", "--rows targets", "Ann|Bo|Cy"),
    ("item,cue,zone,word / 1,Old owls,1,eat / 1,Old owls,2,mice", "--context cue", "--rows words --group item --context cue", "Old owls eat mice"),
    ("a,b / Owls sit,Owls sits", "--column a --column b", "--rows sentences", "Owls sit|Owls sits"),
]  # fmt: skip


@pytest.mark.parametrize(("table", "given", "offered", "sentences"), DOUBTFUL)
def test_a_refusal_offers_the_reading_that_was_meant(read, table, given, offered, sentences):
    with pytest.raises(CcgRnngError, match="Say which is meant") as refusal:
        read(table, given)
    ways = [line.strip() for line in str(refusal.value).splitlines() if line.startswith("  --")]
    assert offered in ways
    given = "" if "--context" in given else given
    assert read(table, f"{given} {offered}") == sentences.split("|")
    for way in ways:
        assert "NAME" in way or read(table, f"{given} {way}")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("story,n,form / 1,1,Any / 1,2,word / 1,3,does", "", "no header names"),
        ("form / Any / word / does", "", "no header names"),
        ("word,1,1 / for,1,2", "", "no header names"),
        ("My items, / , / who,did / An owl,sat", "", "line 3 has: who, did"),
        ("sentence / An owl/sat/down. / We sat,/then/left.", "", "csv:2: .* marks such as '/'"),
        ("text,key / An owl sat.,owl / An owl sat.,sat.", "--column key", "--column text --per-word"),
        ("who,did / An owl,sat", "", "repeated if each region has a column"),
        ("stimulus,words_shown / s01.wav,Owls sit.", "", "holds no words"),
        ("item,zone,word / 1,2,owl / 1,3,sat", "", "csv:2: .* words before it are missing"),
        ("item,region,text / 1,3,ate the / 1,4,mice.", "", "csv:2: .* words before it are missing"),
        ("zone,word / 1,An / 2,owl / 2,cat", "", "csv:4: .* out of turn"),
        ("item,word / 1,Owls / 2,Cats / 1,sit / 2,run", "", "csv:4: .* comes again"),
        ("item,word / 1,Owls / 2,Cats / 1,sit / 2,run", "--group item", "csv:4: .* comes again"),
        ("who,word / x,Owls / y,Owls / x,sit / y,sit", "", "'Owls Owls' reads as if"),
        ("set,word / x,An / y,The / x,owl / z,We / y,cat", "", "csv:3: 'An The' reads as if"),
        ("item,k,word / 1,5,An / 1,1,sat. / 1,9,owl", "", "csv:4: 'sat. owl' reads as if"),
        ("zone,word / 2,owl / 1,An / 1,An", "", "csv:2: .* out of turn"),
        ("item,word / 1,Owls / 1,sit / , / 1,Cats / 1,sit", "", "csv:5: the blank row"),
        ("item,cue,word / 1,We met,Ann / 1,We fed,Bo", "--context cue --group item", "csv:3: the context changes"),
        ('item,word / 1,"Go / 1,on"', "", "csv:2: .* swallow"),
        ("item,sentence,note / 1,Well, no.,", "", "csv:2: this row has 4 cells"),
        ("item,word / 1,Owls / 1,#NAME?", "", "csv:3: .* format the column as Text"),
        ("a,b / Owls,NA", "--column a --column b", "marks such as 'NA'"),
        ("word / An / <unk> / sat", "", "csv:3: .* '<unk>'"),
        ("word / An / ow / ##l", "", "csv:4: .* marks"),
        ("word / An / owl / EOS / We", "", "csv:4: .* 'EOS'"),
        ("word / Owls / NA / sit / NA", "", "csv:3: .* 'NA'"),
        ("zone,v,word / 1,a,Say / 1,b,Say / 2,a,that / 3,a,we / 3,b,we", "", "out of turn"),
        ("text,word / An old owl sat.,An / An old owl sat.,owl", "--column word", "csv:2: .* skip words"),
        ("item,region,text / 1,np,an owl / 1,v,sat / 1,np,a cat / 1,v,ran", "", "csv:4: 'region' starts again"),
        ("item,word / 1,Owls / 1,sit / 1,The / 1,cat / 1,ran", "", "csv:4: 'sit The' reads as if"),
        ("a,b,c / ann,saw,it. / an owl,ate,hay. / bo,hid,it.", "--column b --column c", "'a' could hold earlier"),
        ("sentence / Go.", "--rows sentences --order none", "need --rows words"),
    ],
)  # fmt: skip
def test_a_table_that_would_be_misread_is_refused(read, table, options, message):
    with pytest.raises(CcgRnngError, match=message):
        read(table, options)


@pytest.mark.parametrize(
    ("table", "options", "name", "message"),
    [
        ("word / A / far- / off / hill.", "", "a.csv", ":3: 'far-' and 'off' seem to be one word"),
        ("word / A / moun\xad / tain.", "", "a.csv", ":3: 'moun\xad' and 'tain'"),
        ("word / An / up\u2010 / to-date / map.", "", "a.csv", ":3: .* one word"),
        ('n,sentence / 1,Go. / 2,"A moun- / tain fell."', "", "a.csv", ":3: .* one word"),
        ("a,b / A non-,Dutch owl", "--column a --column b --rows regions", "a.csv", ":2: .* one word"),
        ("cue,word / A far-,off", "--context cue", "a.csv", ":2: .* one word"),
        ("Go. / We saw a moun- / tain.", "", "a.txt", ":2: .* one word"),
        ("sentence / A moun- tain fell.", "", "a.csv", ":2: 'moun-' and 'tain'"),
        ("a,b / An owl,sat. / ,ran.", "--column a --column b", "a.csv", ":3: 'a' is blank"),
        ("cue,word / Owls eat,mice / ,hay", "--context cue --rows targets", "a.csv", ":3: 'cue' is blank"),
        ('a,b / An owl,sat. / """",ran.', "--column a --column b", "a.csv", ":3: .* marks"),
        ("sentence / Go on. / odd;4;Owls sit.", "", "a.csv", ":3: .* such as 'odd;4;'"),
        ("sentence / An [owl] sat. / We [ran] off.", "", "a.csv", ":2: .* marks"),
        ("1a Owls sit. / 1b Owls sat.", "", "a.txt", ":1: .* such as '1a'"),
        ("• Owls sit. / • Cats run.", "", "a.txt", ":1: .* such as '•'"),
        ("Owls sit. / *Owls sits.", "", "a.txt", ":2: .* marks"),
        ("word / Come / at / 05:30:00 AM / now.", "", "a.csv", ":4: .* as Text"),
        ("word / In / 1066 / We / left.", "", "a.csv", ":3: .* number 1066"),
        ("item,word / 1,We / 1,sat. / 2,We / 2,ran. / 3,In / 3,1066", "", "a.csv", ":7: .* 1066"),
        ("word / It / is / TRUE / now.", "", "a.csv", ":4: .* as Text"),
        ("word / Add / 2-Jan / cup.", "", "a.csv", ":3: .* as Text"),
        ("sentence / 1. Owls sit. / 2. Cats run.", "", "a.csv", ":2: .* such as '1.'"),
        ("(1a) Owls sit. / (1b) Owls sat.", "", "a.txt", ":1: .* such as '.1a.'"),
        ("An_owl sat. / A_cat ran.", "", "a.txt", ":1: .* such as '_'"),
        ("# filler 1 a / Owls sit. / ? Do they? Y", "", "a.txt", ":1: .* marks"),
        ('["filler", "DashedSentence", {s: "Owls sit."}],', "", "a.txt", ":1: .* marks"),
        ("Owls sit. / x-x-x lamp.", "", "a.txt", ":2: .* marks"),
    ],
)  # fmt: skip
def test_what_was_hardly_seen_so_is_refused_unless_it_was(read, table, options, name, message):
    with pytest.raises(CcgRnngError, match=f"{message}.*--keep-marks"):
        read(table, options, name)
    assert read(table, f"{options} --keep-marks", name)


@pytest.mark.parametrize(
    "marked", ["Cats | sleep.", "Cats/ sleep.", "Cats *sleep.", "A_cat slept."]
)
def test_marks_for_regions_are_refused_unless_they_are_said_to_be_text(read, marked):
    table = f"sentence / Go on. / {marked} / Do sit."
    with pytest.raises(CcgRnngError, match=r"csv:3: the stimuli have marks .* --keep-marks"):
        read(table)
    assert len(read(table, "--keep-marks")) == len(read(table, "--pretokenized")) == 3


def test_plain_text_that_is_divided_by_bars_is_refused(read):
    with pytest.raises(CcgRnngError, match=r"txt:1: .* --keep-marks"):
        read("Owls | sit. / Cats | run.", name="a.txt")
    assert len(read("Owls | sit. / Cats | run.", "--keep-marks", "a.txt")) == 2


def test_sentences_without_capitals_are_not_run_together(read):
    table = "zone,word / 1,owls / 2,sit. / 3,we / 4,go."
    with pytest.raises(CcgRnngError, match=r"csv:4: 'sit. we' .* with --group") as refusal:
        read(table)
    assert read(table, str(refusal.value).rpartition("give ")[2]) == ["owls sit . we go ."]
    numbered = "s,zone,word / 1,1,owls / 1,2,sit. / 2,3,we / 2,4,go."
    assert read(numbered, "--group s") == ["owls sit .", "we go ."]


def test_a_participants_list_of_words_is_no_sentence(read):
    table = "subject,word" + " / p1,owl / p1,hay / p1,cat" * 15
    with pytest.raises(CcgRnngError, match="does not read as running text"):
        read(table)
    assert read(table, "--rows targets") == ["cat", "hay", "owl"]


def test_a_rare_sign_is_text(read):
    assert len(read("sentence / Add 1/2 and/or 2 * 3." + " / Tea is on the table now." * 20)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Owls sit / Ring, text, or call / Red, green, or blue",
        "Ring, text, or call / Red, green, or blue",
        "One word; text; more / Two; three; four",
        "1,000 owls sat / 2,000 cats ran",
        "Owls\tsit / Cats\trun",
    ],
)
def test_prose_is_never_a_table(run, text):
    rows = run(text.replace(" / ", "\n"), "a.txt")
    assert [row["word"] for row in rows if row["word"]] == text.replace(" / ", " ").split()


@pytest.mark.parametrize(
    "text",
    [
        "1\tOwls sit. / 2\tGo.",
        "n\tform / 1\tGo / 2\ton",
        "My\tword / Go\ton",
        "Ring,text,or call / Red,green,or blue",
        "item,form / 1,Go on",
        "word / Go / on",
        "1,a,Owls sit. / 1,b,Go.",
        "filler;7;Owls sit.",
        "high cloze;a1;Owls sit, and wait.;0 1 2 3 / low cloze;a1;Owls sit.;0 1",
        '"filler";17;"Owls sit." / "filler";18;"Go on."',
        "filler; 17; Owls sit. / filler; 18; Go on.",
        "filler,7,Owls sit. / filler,8,Go on.",
        "filler;Owls sit. / filler;Go on.",
        "Owls sit.;filler / Go on.;filler",
        "plain\tOwls sit. / hard\tGo on.",
        '"item" "word" / "1" 1 "Go"',
    ],
)
def test_what_could_be_prose_or_a_table_is_refused(read, text):
    with pytest.raises(CcgRnngError, match="--rows lines"):
        read(text, name="a.txt")
    assert len(read(text, "--rows lines", "a.txt")) == len(text.split(" / "))


@pytest.mark.parametrize(
    "text", ["item, text / 1, Go on.", "cond\ttext / a\tGo on.", "n;text / 1;Go on."]
)
def test_an_unmistakable_header_makes_any_file_a_table(read, text):
    assert read(text, name="a.txt") == ["Go on ."]


def test_a_context_is_read_and_not_counted(run):
    table = "cue,word / Owls eat,mice. / Go. We,sat"
    assert surprisals(run, table, "--context cue") == [
        cost("eat", "mice") + cost("mice", "."),
        cost("We", "sat"),
    ]
    table = "cue,text / Owls,eat mice."
    assert surprisals(run, table, "--context cue") == [sum(costs(["Owls", "eat", "mice", "."])[1:])]


def test_each_regions_column_gives_a_row(run):
    rows = run("text,verb,end\nAn owl,sat,\nIt,,ran\n", column=["text", "verb", "end"])
    assert [(row["region"], row["rnng_text"], row["status"]) for row in rows[:3]] == [
        ("text", "An owl", "ok"),
        ("verb", "sat", "ok"),
        ("end", "", "empty"),
    ]
    assert [rows[i]["surprisal"] for i in (1, 5)] == [cost("owl", "sat"), cost("It", "ran")]


def test_a_sentence_that_ends_inside_a_word_shifts_no_later_row(run):
    rows = run("word\n猫。犬\nowls\nsit.\n")
    assert [row["tokens"] for row in rows] == ["猫 。 犬", "owls", "sit ."]


def test_an_end_marker_gets_the_cost_of_the_end(run):
    assert surprisals(run, "token / go / <eos> / go / <EOS>") == costs(["go"]) * 2
    assert run("go <eos>\n", "a.txt") == run("go\n", "a.txt")


def test_quotation_marks_that_no_spreadsheet_wrote_are_text(run):
    rows = run('item\tword\n1\tSay\n1\t"hi"\n', "a.tsv")
    assert [row["word"] for row in rows] == ["Say", '"hi"']
    for text in ('"item"\t"word"\n1\t"Say"\n1\t"hi,"\n', 'item\tword\n1\tSay\n1\t"hi,"\n'):
        assert [row["word"] for row in run(text, "a.tsv")] == ["Say", "hi,"]


def test_the_sap_items_are_whole_sentences(run, real_data):
    text = (real_data / "sap" / "items_ClassicGP.pivot.csv").read_text(encoding="utf-8")
    rows = run(text)
    assert len(rows) == 144
    assert all(row["surprisal"] == sum(costs(row["tokens"].split())) for row in rows)

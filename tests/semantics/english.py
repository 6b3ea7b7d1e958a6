"""A small lexicon in CCGbank's categories, so that tests of meanings need no trained parser."""

from functools import cache

from ccg_rnng import Lexicon, RuleSet

VP, ADVERB = r"(S[dcl]\NP)", r"((S\NP)\(S\NP))"
BARE, TO, ADJECTIVE, PASSIVE = (rf"(S[{form}]\NP)" for form in ("b", "to", "adj", "pss"))
GOING = r"(S[ng]\NP)"
WORDS = {
    "N": "owl owls mouse mice bird birds animal farmer donkey barn book books mayor doctor thief "
    "unicorn none nobody someone everyone anyone something nothing one two mother "
    "elephant hat man stone wall picture percent other "
    "singer puppy dog hours table everything half meat boat woman thirds donkeys",
    "NP": "Kim Lee Ann Bo Zed John Mary Paris Lyon "
    "he she it him her itself herself himself they them some all",
    "NP[thr]": "there",
    "NP[nb]/N": "a an the every each no some any both his her neither",
    "NP/NP": "all not only neither either almost",
    "N/N": "old red small large big few most many several two three five six alleged former "
    "tallest more stone barn singing sleeping good other little as # 2.5 sixty",
    "(N/N)/(N/N)": "exactly very twice",
    r"((N/N)/(N/N))/(S[asup]\NP)": "at",
    r"S[asup]\NP": "least most",
    r"(NP[nb]/N)\NP": "'s",
    r"(NP\NP)/NP": "of with except than as including",
    rf"(NP\NP)/{VP}": "who",
    r"(NP\NP)/(S[dcl]/NP)": "that",
    rf"((NP\NP)/{VP})/N": "whose",
    VP: "slept sleeps sang sings danced left hunt hunts hoot hoots sing met did ran rains",
    f"{VP}/NP": "saw fed built followed moved feeds owns read loves is are has seeks ate",
    r"(S[dcl]\NP[thr])/NP": "is",
    f"({VP}/NP)/NP": "gave",
    f"({VP}/PP)/NP": "gave",
    f"{VP}/S[em]": "knows believes",
    f"{VP}/{TO}": "wants managed failed decided",
    f"({VP}/{TO})/NP": "promised persuaded",
    f"{VP}/{BARE}": "did does do must might can will",
    f"{VP}/{ADJECTIVE}": "is",
    f"{VP}/{PASSIVE}": "was",
    f"{VP}/{GOING}": "is are",
    r"(S[dcl]\S[dcl])\NP": "said",
    f"{TO}/{BARE}": "to",
    BARE: "leave sleep sing hunt dance",
    f"{BARE}/NP": "please feed see be",
    f"{BARE}/S[em]": "know",
    f"{BARE}/{TO}": "manage",
    GOING: "singing sleeping",
    f"{GOING}/NP": "wearing building",
    f"{GOING}/{PASSIVE}": "being",
    PASSIVE: "fed moved read built",
    ADJECTIVE: "tall taller shorter old small",
    f"{ADJECTIVE}/({TO}/NP)": "easy",
    rf"({ADJECTIVE}\{ADJECTIVE})/NP": "than",
    rf"({ADJECTIVE}\{ADJECTIVE})/S[dcl]": "than as",
    f"{ADJECTIVE}/{ADJECTIVE}": "as",
    ADVERB: "not loudly too faster",
    r"(S\NP)/(S\NP)": "neither probably only",
    f"{ADVERB}/NP": "in by for than about",
    f"{ADVERB}/S[dcl]": "if because unless before after than",
    f"{ADVERB}/{ADVERB}": "only",
    "(S/S)/S[dcl]": "if",
    "S[em]/S[dcl]": "that",
    "PP/NP": "to",
    f"(S[q]/{BARE})/NP": "does",
    f"S[wq]/{VP}": "who",
    "(S[wq]/(S[q]/NP))/N": "which",
    "S[dcl]/S[inv]": "so neither",
    "S[inv]/NP": "did",
    "conj": "and or nor but",
    ",": ",",
}
# CCGbank's other type changes would give these short sentences strange derivations.
RULES = RuleSet(RuleSet.load("ccgbank").source.split('[[rules]]\nname = "lex"')[0]).with_rule(
    "lex", "N => NP"
)


@cache
def _lexicon():
    entries = {}
    for category, words in WORDS.items():
        for word in words.split():
            entries.setdefault(word, []).append(category)
    return Lexicon(entries, start="S[dcl]", rules=RULES)


@cache
def derived(sentence, start="S[dcl]"):
    """The derivation that is nearest to pure application."""
    derivations = _lexicon().derive(sentence, start=start)
    assert derivations, derivations.explain()
    return derivations[0]

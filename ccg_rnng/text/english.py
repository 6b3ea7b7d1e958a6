"""What the tokeniser knows of English before it has seen a treebank."""

import re
from collections.abc import Collection


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


CLITIC = re.compile(r"n't|'(?:s|m|d|re|ve|ll)", re.IGNORECASE)
WITH_CLITICS = re.compile(rf"(.+?)((?:{CLITIC.pattern}){{1,3}})", re.IGNORECASE)

# What follows an apostrophe that stands for lost letters, and so opens no quotation.
ELIDED = _words("""
    s m d re ve ll t n em im er un uns tis twas twere twill twould til till cause cos coz cuz bout
    fore gainst neath tween twixt nuff nother kay sup scuse cept specially fraid ello ere ave
    round burbs mongst nough stead spose sides splain fess pon tain tisn twasn
""")
# The same before one: `nothin'`, `ol'`.
CLIPPED = re.compile(r"\w{2,}in|o|ol|an|n", re.IGNORECASE)

# Words that the Penn Treebank splits after their third letter.
FUSED = _words("cannot gimme gonna gotta lemme wanna")

# What may follow a hyphen that ends a word, as in `pre- and post-war`.
AFTER_HANGING_HYPHEN = _words("and or nor but to vs versus")

# Titles that spell nothing else, in capitals or without one.
_TITLES = _words("""
    Mr. Mrs. Mx. Messrs. Mme. Mlle. Dr. Drs. Prof. Capt. Cmdr. Lt. Sgt. Cpl. Pvt. Insp. Supt.
""")
# Parts of names that may be other words in another case: `She has MS.`, `after 300 ms.`
_RANKS = _words("Ms. Rev. Fr. Hon. Gen. Col. Maj. Adm. Det. Sen. Sens. Rep. Reps. Gov. Pres. Mt.")
_IN_NAMES = _words("Jr. Sr. Esq. St. Ave. Blvd. Inc. Corp. Ltd. Bros. Dept. Univ. Assn. Ph.D.")
# Abbreviations that lead on to another word, and so end no sentence.
LEADING = _words("""
    Ft. Fig. FIG. Figs. FIGS. Eq. Vol. Ch. Nos. p. pp. v. vs. VS. cf. Cf. ca. viz. approx. esp.
    incl. e.g. E.g. i.e. I.e.
""").union(_TITLES, map(str.upper, _TITLES), map(str.lower, _TITLES), _RANKS)
# Only those that are not also common words: "no." and "sat." end sentences.
ABBREVIATIONS = _words("""
    Rd. Co. Cos. Jan. Feb. Mar. Apr. Jun. Jul. Aug. Sep. Sept. Oct. Nov. Dec. Ariz. Calif. Colo.
    Conn. Fla. Mich. Minn. Okla. Tenn. etc. ETC. al. ft. lb. lbs. oz.
""").union(LEADING, _IN_NAMES, map(str.upper, _RANKS | _IN_NAMES))
_INITIALS = re.compile(r"(?:[^\W\d_]\.){2,}|[A-HJ-Z]\.")
# In capitals, these are abbreviations only in a text that is all capitals.
CAPITALISED = frozenset(
    word.upper() for word in ABBREVIATIONS if not _INITIALS.fullmatch(word.upper())
)
# Abbreviations when a number follows, in either case. Several are words too.
BEFORE_NUMBER = _words("""
    no. nos. nr. fig. figs. tab. vol. vols. ch. chap. sec. sect. art. para. eq. ex. exp. ext. ref.
    pg. pt. op. ed. apt. rm. tel. est. min. max. c. l. ll. mon. tue. tues. thu. thurs. fri.
""")

# Function words: unlike names, they have a capital only at the start of a sentence.
SENTENCE_OPENERS = _words("""
    The A An This That These Those He She It We You They His Her Its Our Your Their My There Here
    Then Now Later But And Or So Yet However If When While After Before Although Though Because
    Since As In On At By For From With To Of What Who Why How Where Which Some Many Most All Each
    Every Both No Not Nobody Nothing Everyone Everybody Someone One Is Are Was Were Do Does Did
""")
# Where every word has capitals, only these suggest a start.
CAPITAL_OPENERS = _words("THE THIS THERE THEN HE SHE IT WE THEY I")


def is_abbreviation(word: str, known: Collection[str] = ()) -> bool:
    """Whether the final full stop belongs to the word, judged without the words after it."""
    last = word.rpartition("-")[2]  # as in `anti-U.S.`
    return last in ABBREVIATIONS or word in known or bool(_INITIALS.fullmatch(last))

"""From a spreadsheet of stimuli to predictors for a regression on reading times.

    ccg-rnng train --grammar ccg
    python examples/reading_times.py runs/ccg examples/relative_clauses.csv > predictors.tsv

The sheet has a sentence to a row. This one contrasts subject and object relative clauses, and is
saved as a European Excel saves it. The output has a row for each word, to join to reading times on
your own columns and `zone`, the word's place in its stimulus.
"""

import math
import sys
from itertools import pairwise

from ccg_rnng import CcgRnngError, Parser, surprisal_table
from ccg_rnng.stimuli.output import write_table


def predictors(model: str, stimuli: str) -> list[list]:
    header, *rows = surprisal_table(Parser.load(model), stimuli, per_word=True)
    # Where the sheet has a column of the same name, ours is the later one.
    ours = {name.removeprefix("rnng_"): index for index, name in enumerate(header)}
    word, surprisal = ours["word"], ours["surprisal"]
    rows = [row for row in rows if row[word]]  # nobody reads the end of a sentence

    # The usual controls: place, length, and spillover from the word before.
    table, zone = [[*header, "zone", "length", "previous_surprisal"]], 0
    for before, row in pairwise([None, *rows]):
        is_first = row[ours["part"]] == row[ours["position"]] == 1
        zone = 1 if is_first else zone + 1
        table.append([*row, zone, len(row[word]), math.nan if is_first else before[surprisal]])
    return table


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.stdout.reconfigure(encoding="utf-8")  # Windows would choose its own for a redirected file
    try:
        write_table(predictors(*sys.argv[1:]), sys.stdout)
    except CcgRnngError as error:
        sys.exit(str(error))

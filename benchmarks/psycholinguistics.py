"""Natural Stories, SyntaxGym and BLiMP figures for one model.

    python benchmarks/psycholinguistics.py MODEL DATA

DATA holds `natural-stories/` (with `all_stories.tok` and `processed_wordinfo.tsv`), `syntaxgym/`
and `blimp/`. Word frequencies come from the `wordfreq` package, which you must install.
"""

import csv
import math
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click
import numpy as np
from wordfreq import zipf_frequency

from ccg_rnng import Parser, probe, read_suites, surprisal_table
from ccg_rnng.cli.options import model_options

MEASURES = ("surprisal", "syntactic", "entropy", "entropy_reduction", "open_nodes", "actions")
WINDOWS = ("passage", "sentence", "5")


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def held_out_errors(predictors: np.ndarray, times: np.ndarray, stories: np.ndarray) -> np.ndarray:
    """Each word's squared error, by least squares fitted to all the other stories."""
    design, errors = np.column_stack([np.ones(len(times)), predictors]), np.zeros(len(times))
    for story in np.unique(stories):
        held = stories == story
        weights = np.linalg.lstsq(design[~held], times[~held])[0]
        errors[held] = (design[held] @ weights - times[held]) ** 2
    return errors


def regressions(rows: list[dict[str, Any]], times: np.ndarray) -> None:
    """What the measures add to controls, without and with the two words before (spillover)."""
    stories = np.array([row["item"] for row in rows])
    positions = np.array([int(row["zone"]) for row in rows])
    names = (*MEASURES, "lm_surprisal", "lm_entropy")
    columns = {name: [row[name] for row in rows] for name in names if name in rows[0]}
    measures = MEASURES if "syntactic" in columns else ()
    columns["frequency"] = [zipf_frequency(row["word"], "en") for row in rows]
    columns["length"] = [len(row["word"]) for row in rows]
    columns["punctuated"] = [not row["word"][-1].isalnum() for row in rows]
    usable = np.isfinite(times) & (positions > 2)
    stories, times = stories[usable], times[usable]

    def errors(names: list[str], lags: int) -> np.ndarray:
        lagged = (np.roll(columns[name], lag) for name in names for lag in range(lags + 1))
        return held_out_errors(np.column_stack([positions, *lagged])[usable], times, stories)

    controls = [name for name in ("length", "frequency", "lm_surprisal") if name in columns]
    additions = {name: [name] for name in (*measures, "lm_entropy") if name in columns}
    additions |= {"all of the grammar's": list(measures)} if measures else {}
    for names, lags in ((controls, 0), ([*controls, "punctuated"], 2)):
        base = errors(names, lags)
        print(f"  {len(times)} words; position, {', '.join(names)}; {lags} words of spillover")
        print(f"    held-out R2 of these controls: {1 - base.mean() / times.var():.4f}")
        if "lm_surprisal" in names:
            bare = errors([name for name in names if name != "lm_surprisal"], lags)
            print(f"    and without lm_surprisal: {1 - bare.mean() / times.var():.4f}")
        for name, added in additions.items():
            gains = base - errors([*names, *added], lags)
            better = sum(gains[stories == story].sum() > 0 for story in set(stories))
            print(f"    {name:20} {gains.mean() / times.var():+.4f}, better in {better} stories")


def natural_stories(parser: Parser, data: Path, window: str, **beams: Any) -> None:
    folder = data / "natural-stories"
    given = read_tsv(folder / "all_stories.tok")
    header, *table = surprisal_table(parser, folder / "all_stories.tok", window=window, **beams)
    rows = [dict(zip(header, row, strict=True)) for row in table]
    unchanged = sum(
        ours.items() >= theirs.items() for ours, theirs in zip(rows, given, strict=True)
    )
    print(f"window {window}: {len(given)} rows in, {len(rows)} out, {unchanged} unchanged")
    print(f"  status: {dict(Counter(row['status'] for row in rows))}")

    times = read_tsv(folder / "processed_wordinfo.tsv")
    mean_time = {(row["item"], row["zone"]): float(row["meanItemRT"]) for row in times}
    rows.sort(key=lambda row: (row["item"], int(row["zone"])))
    regressions(rows, np.array([mean_time.get((r["item"], r["zone"]), math.nan) for r in rows]))


@click.command(help=__doc__)
@click.argument("model")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(["natural-stories", "syntaxgym", "blimp"]), multiple=True)
@click.option("--window", "windows", multiple=True, help="For Natural Stories.  [default: three]")
@model_options
def main(
    model: str,
    data: Path,
    only: tuple[str, ...],
    windows: tuple[str, ...],
    device: str | None,
    threads: int | None,
    **beams: Any,
) -> None:
    parser = Parser.load(model, device=device, threads=threads)
    for name in only or ("natural-stories", "syntaxgym", "blimp"):
        start = time.perf_counter()
        if name == "natural-stories":
            for window in windows or (WINDOWS if parser.settings.language_model else ["sentence"]):
                natural_stories(parser, data, window, **beams)
        else:
            print(probe(parser, read_suites([data / name]), **beams))
        print(f"  {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()

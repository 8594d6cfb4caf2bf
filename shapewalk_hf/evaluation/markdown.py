"""Results as Markdown tables."""

import re
from collections.abc import Sequence

from shapewalk_hf.evaluation.chains import LENGTHS
from shapewalk_hf.evaluation.results import KINDS, Results, Row
from shapewalk_hf.evaluation.scoring import METRICS

SCORES = {f"{kind}_{metric}": f"{kind[0].upper()} {METRICS[metric]}" for metric in list(METRICS)[:3] for kind in KINDS}
MARK = "† Knows the generator: it fits the very program that made the chains."


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))


def table_of(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rows))


def title(row: Row) -> str:
    return escaped(row.name) + " †" * row.knows_generator


def scores_table(results: Results, rows: Sequence[Row], length: int | None = None) -> str:
    """At one length, or the mean over all. The final errors have their intervals."""
    lines = [
        [
            title(row),
            *(results.estimate(row.name, score, length).text(score.startswith("final")) for score in SCORES),
            results.estimate(row.name, "average_outside", length).text(interval=False),
            f"{row.refused_share:.1%}",
        ]
        for row in rows
    ]
    return table_of(["", *SCORES.values(), METRICS["outside"], "Refused"], lines)


def differences_table(results: Results, other: Results) -> str:
    scores = [f"final_{metric}" for metric in results.comparable(other) if metric != "outside"]
    lines = [
        [
            title(ours),
            title(theirs),
            *(results.difference(ours.name, other, theirs.name, score).text() for score in scores),
        ]
        for ours in results.rows
        for theirs in other.rows
        if not (ours.condition or ours.control or theirs.condition or theirs.control)
    ]
    return table_of(["Editor", "Less", *map(SCORES.__getitem__, scores)], lines)


def summary(results: Results) -> str:
    return (
        f"Benchmark version {results.benchmark_version}: {len(results.chain_ids)} chains (hash {results.chains_hash}) "
        f"from {len(set(results.anchors))} anchors. Autoencoder {results.autoencoder_hash}. F is the final error and A "
        f"the average, as the mean over {', '.join(map(str, LENGTHS))} edits, with 95% intervals over anchors. Chamfer "
        f"distances are squared and times 10,000, at {escaped(results.frame)}.\n\n"
        + scores_table(results, results.rows)
        + f"\n{MARK}\n" * any(row.knows_generator for row in results.rows)
    )


def page(results: Results, baselines: Results | None = None) -> str:
    sections = [f"# Chained editing\n\n{summary(results)}"]
    sections += [f"## At {length} edits\n\n{scores_table(results, results.rows, length)}" for length in LENGTHS]
    if baselines and results.comparable(baselines):
        note = "Differences on the same chains. Below zero, the editor is the better."
        sections.append(f"## Against the baselines\n\n{note}\n\n{differences_table(results, baselines)}")
    return "\n".join(sections)

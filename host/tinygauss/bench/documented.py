"""The figures of the article that this project answers, and how ours compare."""

from collections.abc import Iterator, Mapping, Sequence

from tinygauss.bench.acceptance import count_acceptance
from tinygauss.job import Job

MICROSECONDS = {
    "ziggurat": 0.085,
    "box-muller": 1.8,
    "textbook-box-muller": 1.8,
    "polar": 1.3,
    "textbook-polar": 1.3,
}
COMPARISONS = {"box-muller": "textbook-box-muller", "polar": "textbook-polar", "inverse": "moro"}
"""For a method of ours, the usual way to write it. The firmware has these; the twin does not."""

_QUANTILE_TABLE_BYTES = 32_768 * 4


def speed_notes(microseconds: Mapping[str, float]) -> Iterator[str]:
    if not microseconds.keys() & MICROSECONDS:
        return
    implied = MICROSECONDS["box-muller"] / MICROSECONDS["ziggurat"]
    yield (
        "The documented figures name no clock, nor whether 1.8 and 1.3 µs are for a sample or a "
        f"pair. They put the Ziggurat {implied:.0f} times ahead of Box-Muller, and claim 3."
    )
    leads = [
        f"{microseconds[name] / microseconds['ziggurat']:.1f} times ahead of {name}"
        for name in ("box-muller", "textbook-box-muller")
        if {name, "ziggurat"} <= microseconds.keys()
    ]
    if leads:
        yield f"Here it is {' and '.join(leads)}."


def acceptance_notes(jobs: Sequence[Job]) -> Iterator[str]:
    if job := {job.method: job for job in jobs}.get("ziggurat"):
        counted = count_acceptance(job)
        yield (
            f"Of {counted.samples:,} Ziggurat samples, {counted.first_step:.2%} were done in the "
            f"first step (documented: 95%); {counted.accepted:.2%} of tries were accepted (99%)."
        )


def memory_notes(table_bytes: Mapping[str, int]) -> Iterator[str]:
    if "ziggurat" not in table_bytes:
        return
    ours = table_bytes["ziggurat"]
    note = (
        f"The Ziggurat's tables take {ours:,} bytes: {1 - ours / _QUANTILE_TABLE_BYTES:.0%} less "
        "than a quantile table of 32,768 floats (documented: 40% less)"
    )
    if "inverse" in table_bytes:
        note += f", but inversion here needs only {table_bytes['inverse']:,}"
    yield f"{note}."

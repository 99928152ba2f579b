"""The "documented" figures, and notes that compare ours with them.

They are the figures published in the article that this project answers.
"""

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
"""The textbook version of each of our methods. These exist only in the firmware."""

_QUANTILE_TABLE_BYTES = 32_768 * 4


def speed_notes(microseconds: Mapping[str, float]) -> Iterator[str]:
    if not microseconds.keys() & MICROSECONDS:
        return
    implied = MICROSECONDS["box-muller"] / MICROSECONDS["ziggurat"]
    yield (
        "The article with the documented figures gives no clock speed, and does not say whether "
        "1.8 and 1.3 µs are for one sample or for a pair. Its times make the Ziggurat "
        f"{implied:.0f} times as fast as Box-Muller, but it claims 3 times."
    )
    leads = [
        f"{microseconds[name] / microseconds['ziggurat']:.1f} times as fast as {name}"
        for name in ("box-muller", "textbook-box-muller")
        if {name, "ziggurat"} <= microseconds.keys()
    ]
    if leads:
        yield f"Here the Ziggurat is {' and '.join(leads)}."


def acceptance_notes(jobs: Sequence[Job]) -> Iterator[str]:
    if job := {job.method: job for job in jobs}.get("ziggurat"):
        counted = count_acceptance(job)
        yield (
            f"Of {counted.samples:,} Ziggurat samples, {counted.first_step:.2%} were done in the "
            f"first step (documented: 95%), and {counted.accepted:.2%} of tries were accepted "
            "(documented: 99%)."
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
        note += f", but our inverse method needs only {table_bytes['inverse']:,} bytes of tables"
    yield f"{note}."

"""A rewriting project's parallel corpus as files."""

from collections.abc import Callable, Sequence

import orjson

from annotation.accounts.models import User
from annotation.corpus.models import Project
from annotation.exports.dataset import one_moment
from annotation.exports.exporting import Export, hand_over
from annotation.labelling.blindness import Sight
from annotation.rewriting.pairs import Pair, approved_pairs
from annotation.rewriting.sheets import require_rewriting
from normalizers.errors import InputError
from normalizers.formats import write_jsonl, write_table
from normalizers.formats.writing import Losses

SUBSET = "rewrites"


def _phrases(pair: Pair, *, positive: bool) -> list[tuple[str, ...]]:
    return [constraint.phrases for constraint in pair.constraints if constraint.positive == positive]


def _record(pair: Pair) -> dict[str, object]:
    return {
        "document": pair.document,
        "start": pair.start,
        "end": pair.end,
        "source": pair.text,
        "rewrite": pair.rewrite,
        "positive": _phrases(pair, positive=True),
        "negative": [phrase for phrases in _phrases(pair, positive=False) for phrase in phrases],
        "group": pair.group,
        "writer": pair.writer,
        "reviewer": pair.reviewer,
        "started_from": pair.started_from,
        "guideline_version": pair.guideline_version,
    }


def _jsonl(pairs: Sequence[Pair]) -> bytes:
    return write_jsonl(map(_record, pairs))


def _tsv(pairs: Sequence[Pair]) -> bytes:
    records = [_record(pair) for pair in pairs]
    for record in records:
        for column in ("positive", "negative"):
            record[column] = orjson.dumps(record[column]).decode()
    return write_table(
        list(records[0]) if records else [], (list(r.values()) for r in records), separator="\t"
    )


# Each format's writer and media type.
FORMATS: dict[str, tuple[Callable[[Sequence[Pair]], bytes], str]] = {
    "jsonl": (_jsonl, "application/x-ndjson"),
    "tsv": (_tsv, "text/tab-separated-values; charset=utf-8"),
}


def pairs_for(project: Project, actor: User | None) -> list[Pair]:
    require_rewriting(project)
    Sight(project, actor).require_everything()
    with one_moment():
        return approved_pairs(project)


def export_rewrites(*, project: Project, actor: User | None, format_name: str) -> Export:
    if format_name not in FORMATS:
        raise InputError("Rewrites are exported as jsonl or tsv.")
    write, media_type = FORMATS[format_name]
    pairs = pairs_for(project, actor)
    export = Export(
        write(pairs), f"{project.slug}-{SUBSET}.{format_name}", media_type, len(pairs), {}, Losses()
    )
    hand_over(project, actor, None, subset=SUBSET, format=format_name, sentences=len(pairs))
    return export

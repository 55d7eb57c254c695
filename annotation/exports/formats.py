"""The files that a `Dataset` can become. Another format is one writer and one line in `FORMATS`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import itemgetter

from annotation.exports.dataset import Dataset
from annotation.exports.history import Record
from annotation.exports.subsets import Subset
from normalizers.documents import answer_key
from normalizers.formats import MENTION_COLUMNS, document_record, mention_rows, write_jsonl, write_table
from normalizers.formats.mentions_table import BETWEEN_ANSWERS

RULING_FIELDS = ("author", "rule", "reason", "guideline_version", "time", "imported")
LABEL_FIELDS = (
    *("nil_reason", "round_name", "locked", "flagged", "comment", "time", "active_ms"),
    *("guideline_version", "edition", "picked_by", "rank"),
    *("withdrawn", "unaided", "repeated", "round_seed", "round_shows_suggestions"),
)


def _write_jsonl(dataset: Dataset) -> bytes:
    def records() -> Iterator[Record]:
        for document, details in dataset.documents:
            record = document_record(document)
            for mention, detail in zip(record.setdefault("mentions", []), details, strict=True):
                mention.update(detail)
            record.update(zip(dataset.extra_columns, dataset.extras.get(document.id, ()), strict=True))
            record["provenance"] = dataset.provenance
            yield record

    return write_jsonl(records())


def _write_csv(dataset: Dataset) -> bytes:
    return _labels_table(dataset) if dataset.subset == Subset.ALL else _mentions_table(dataset)


def _mentions_table(dataset: Dataset) -> bytes:
    columns = [*MENTION_COLUMNS, "concept_names", "alternative_names", "answered_by"]
    columns += [*(f"ruling_{field}" for field in RULING_FIELDS), *dataset.provenance, *dataset.extra_columns]
    no_ruling = dict.fromkeys(RULING_FIELDS)
    ruling_cells = itemgetter(*RULING_FIELDS)
    rows = (
        [
            *row,
            "|".join(detail["concept_names"]),
            f" {BETWEEN_ANSWERS} ".join("|".join(n) or "NIL" for n in detail.get("alternative_names", ())),
            "|".join([f"{who['annotator']} ({who['round']})" for who in detail["answered_by"]]),
            *ruling_cells(detail.get("ruling", no_ruling)),
            *dataset.provenance.values(),
            *dataset.extras.get(document.id, ()),
        ]
        for document, details in dataset.documents
        for row, detail in zip(mention_rows(document), details, strict=True)
    )
    return write_table(columns, rows)


def _labels_table(dataset: Dataset) -> bytes:
    columns = ["document", "start", "end", "annotator", "concepts", "round", "state", "text", "concept_names"]
    columns += [*LABEL_FIELDS, "candidates", "source", "group", "status", "gold"]
    # A label has an edition and a guideline version of its own.
    columns += [f"project_{key}" if key in LABEL_FIELDS else key for key in dataset.provenance]
    columns += dataset.extra_columns
    label_cells = itemgetter(*LABEL_FIELDS)
    rows = (
        [
            document.id,
            mention.start,
            mention.end,
            label["annotator"],
            _key(label["concepts"]),
            label["round"],
            label["state"],
            mention.text,
            "|".join(label["concept_names"] or ()),
            *label_cells(label),
            "|".join(label["candidates"]),
            document.source,
            document.group,
            mention.status,
            _key(mention.concepts),
            *dataset.provenance.values(),
            *dataset.extras.get(document.id, ()),
        ]
        for document, details in dataset.documents
        for mention, detail in zip(document.mentions, details, strict=True)
        for label in detail["labels"]
    )
    return write_table(columns, rows)


def _key(codes: tuple[str, ...] | None) -> str:
    return "" if codes is None else answer_key(codes)


@dataclass(frozen=True)
class Format:
    title: str
    extension: str
    media_type: str
    write: Callable[[Dataset], bytes]
    # With all labels, a row is an assignment, so a mention that has none cannot appear.
    rows_are_assignments: bool = False


FORMATS = {
    "jsonl": Format("JSON Lines", "jsonl", "application/x-ndjson", _write_jsonl),
    "csv": Format("CSV (Excel)", "csv", "text/csv; charset=utf-8", _write_csv, rows_are_assignments=True),
}

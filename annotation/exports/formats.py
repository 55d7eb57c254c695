"""The files that a `Dataset` can become. Another format is one writer and one line in `FORMATS`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

from annotation.exports.dataset import Dataset
from annotation.exports.history import Record
from annotation.exports.subsets import Subset
from annotation.labelling.models import State
from normalizers.documents import Document, answer_key
from normalizers.formats import (
    MENTION_COLUMNS,
    bioc,
    brat,
    document_record,
    medtxt,
    mention_rows,
    pubtator,
    write_jsonl,
    write_table,
)
from normalizers.formats.mentions_table import BETWEEN_ANSWERS
from normalizers.formats.writing import Losses
from normalizers.formats.xlsx import write_workbook

Table = tuple[list[str], Iterable[Sequence[object]]]

RULING_FIELDS = ("author", "rule", "reason", "guideline_version", "time", "imported")
LABEL_FIELDS = (
    *("nil_reason", "round_name", "locked", "flagged", "comment", "time", "active_ms"),
    *("guideline_version", "edition", "picked_by", "rank"),
    *("withdrawn", "unaided", "repeated", "round_seed", "round_shows_suggestions"),
)


def _write_jsonl(dataset: Dataset, _: Losses) -> bytes:
    def records() -> Iterator[Record]:
        for document, details in dataset.documents:
            record = document_record(document)
            for mention, detail in zip(record.setdefault("mentions", []), details, strict=True):
                mention.update(detail)
            record.update(zip(dataset.extra_columns, dataset.extras.get(document.id, ()), strict=True))
            record["provenance"] = dataset.provenance
            yield record

    return write_jsonl(records())


def _write_csv(dataset: Dataset, _: Losses) -> bytes:
    return write_table(*_table(dataset))


def _write_xlsx(dataset: Dataset, _: Losses) -> bytes:
    return write_workbook(*_table(dataset))


def _table(dataset: Dataset) -> Table:
    return _labels_table(dataset) if dataset.subset == Subset.ALL else _mentions_table(dataset)


def _mentions_table(dataset: Dataset) -> Table:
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
    return columns, rows


def _labels_table(dataset: Dataset) -> Table:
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
    return columns, rows


def _key(codes: tuple[str, ...] | None) -> str:
    return "" if codes is None else answer_key(codes)


def _corpus(dataset: Dataset, losses: Losses) -> list[Document]:
    """For the formats that hold one answer a mention, and nobody's own labels."""
    losses["labels"] += sum(
        label["state"] != State.UNTOUCHED
        for _, details in dataset.documents
        for detail in details
        for label in detail.get("labels", ())
    )
    return [document for document, _ in dataset.documents]


def _as_corpus(write: Callable[[Sequence[Document], Losses], bytes]) -> Callable[[Dataset, Losses], bytes]:
    return lambda dataset, losses: write(_corpus(dataset, losses), losses)


def _write_brat(dataset: Dataset, losses: Losses) -> bytes:
    return brat.write(_corpus(dataset, losses), losses, dataset.name_of)


@dataclass(frozen=True)
class Format:
    title: str
    extension: str
    media_type: str
    # It counts in `Losses` whatever the format cannot hold.
    write: Callable[[Dataset, Losses], bytes]
    # With all labels, a row is an assignment, so a mention that has none cannot appear.
    rows_are_assignments: bool = False
    # Whether it also holds who answered, the rulings and the provenance.
    has_history: bool = False


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "jsonl": Format("JSON Lines", "jsonl", "application/x-ndjson", _write_jsonl, has_history=True),
    "xlsx": Format("Excel", "xlsx", _XLSX, _write_xlsx, rows_are_assignments=True, has_history=True),
    "csv": Format(
        "CSV", "csv", "text/csv; charset=utf-8", _write_csv, rows_are_assignments=True, has_history=True
    ),
    "bioc": Format("BioC XML", "bioc.xml", "application/xml", _as_corpus(bioc.write)),
    "brat": Format("brat", "brat.zip", "application/zip", _write_brat),
    "medtxt": Format("MedTxt XML", "medtxt.xml", "application/xml", _as_corpus(medtxt.write)),
    "pubtator": Format("PubTator", "pubtator.txt", "text/plain; charset=utf-8", _as_corpus(pubtator.write)),
}

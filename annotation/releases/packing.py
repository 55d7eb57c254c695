"""From a snapshot to the zip."""

import hashlib
import io
import zipfile
from dataclasses import dataclass, replace
from datetime import datetime

import orjson

from annotation.exports import rewrites
from annotation.exports.dataset import Dataset
from annotation.exports.formats import FORMATS
from annotation.releases.card import build_card
from annotation.releases.options import Options
from annotation.releases.people import People
from annotation.releases.quotations import Quotations
from annotation.releases.redaction import redact_dataset, rule_without_names, rule_without_text, texts_of
from annotation.releases.rendering import card_body, card_markdown, card_page
from annotation.releases.snapshot import Snapshot
from annotation.releases.splits import SPLITS, split_documents
from annotation.rewriting.pairs import Pair
from normalizers.formats import write_table
from normalizers.formats.writing import Losses


@dataclass(frozen=True)
class Package:
    content: bytes
    card: str
    # The ids of the documents whose text it holds, whole or in part.
    held: set[str]


def pack(snapshot: Snapshot, options: Options, people: People) -> Package:
    """Redacts the snapshot's data in place, which spares a copy of a large project."""
    dataset, rules = snapshot.dataset, snapshot.guideline.rules
    documents = [document for document, _ in dataset.documents]
    # A rewrite is clinical text too. Its document needs a split even if it has no gold mention.
    pairs = snapshot.pairs if options.with_text else []
    rewritten = {pair.document for pair in pairs}
    only_rewritten = [document for document in dataset.other_documents if document.id in rewritten]
    others = [document for document in dataset.other_documents if document.id not in rewritten]
    splits = split_documents([*documents, *only_rewritten], options.shares, options.seed, others)
    texts = [text for rule in rules for text in texts_of(rule)]
    quotations = Quotations(texts, [*documents, *dataset.other_documents])
    held: set[str] = set()
    if options.with_text:
        listed = (form.text for figures in snapshot.rounds for form in figures.forms)
        held = held.union(
            splits,
            snapshot.example_documents,
            quotations.document_ids,
            *(snapshot.surface_forms[form] for form in listed),
        )
    else:
        surface_forms = set(snapshot.surface_forms)
        rules = [rule_without_text(rule, quotations, surface_forms) for rule in rules]
    card = build_card(snapshot, options, people, splits, [rule_without_names(rule, people) for rule in rules])

    extras: dict[str, tuple[str, ...]] = {d.id: (splits[d.id], _sha256(d.text.encode())) for d in documents}
    dataset = replace(dataset, extra_columns=("split", "text_sha256"), extras=extras)
    redact_dataset(dataset, people, with_text=options.with_text)
    body = card_body(card)
    files = {"README.md": card_markdown(card).encode(), "card.html": card_page(card, body).encode()}
    files |= _data_files(dataset, splits)
    files |= _rewrite_files(pairs, splits, people)
    for table in card.tables:
        files[f"tables/{table.key}.csv"] = table.as_csv()
        files[f"tables/{table.key}.tex"] = table.as_latex().encode()
    manifest = {**vars(options), **dataset.provenance, "created_at": snapshot.taken_at}
    files["release.json"] = orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    files["SHA256SUMS"] = "".join(f"{_sha256(data)}  {path}\n" for path, data in files.items()).encode()
    return Package(_zip(files, snapshot.taken_at), body, held)


def _data_files(dataset: Dataset, splits: dict[str, str]) -> dict[str, bytes]:
    rows = ([d.id, d.source, d.group, len(d.mentions), *dataset.extras[d.id]] for d, _ in dataset.documents)
    columns = ["document", "source", "group", "mentions", *dataset.extra_columns]
    files = {"data/documents.csv": write_table(columns, rows)}
    for split in SPLITS:
        if documents := [entry for entry in dataset.documents if splits[entry[0].id] == split]:
            for format in (FORMATS["jsonl"], FORMATS["csv"]):
                files[f"data/{split}.{format.extension}"] = format.write(
                    replace(dataset, documents=documents), Losses()
                )
    return files


def _rewrite_files(pairs: list[Pair], splits: dict[str, str], people: People) -> dict[str, bytes]:
    named = [replace(p, writer=people.name(p.writer), reviewer=people.name(p.reviewer)) for p in pairs]
    return {
        f"rewrites/{split}.{extension}": write(own)
        for split in SPLITS
        if (own := [pair for pair in named if splits[pair.document] == split])
        for extension, (write, _) in rewrites.FORMATS.items()
    }


def _zip(files: dict[str, bytes], time: datetime) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path, time.timetuple()[:6]), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

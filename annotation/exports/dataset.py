"""What an export holds, as plain data that any format can write."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version

from django.db import connection, transaction

from annotation.adjudication.gold import fill_in_gold
from annotation.adjudication.retirement import retired_gold
from annotation.corpus.documents import plain_documents
from annotation.corpus.models import Project
from annotation.exports import history
from annotation.exports.history import Record
from annotation.exports.subsets import STATUSES, Subset
from normalizers.documents import Document

# In `left_out`, beside the statuses: gold with a code that the project's edition lacks.
RETIRED_CODE = "retired_code"


@dataclass(frozen=True)
class Dataset:
    subset: Subset
    provenance: Record
    # Each document, with what an export adds to each of its mentions, in the same order.
    documents: list[tuple[Document, list[Record]]]
    mention_ids: list[int]
    # Mentions by status.
    left_out: Counter[str]
    # The project's documents that have no mention in the subset.
    other_documents: list[Document]
    # What a release adds to each document: the names, and by document id the values.
    extra_columns: tuple[str, ...] = ()
    extras: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # A concept's name by its code.
    name_of: Callable[[str], str] = str


def load_dataset(project: Project, subset: Subset, *, assigned_only: bool = False) -> Dataset:
    with one_moment():
        project.refresh_from_db()
        provenance = _provenance(project, subset)
        documents, mentions = plain_documents(project)
        fill_in_gold(project, mentions)
        retired = retired_gold(project)
        rulings = history.rulings(project)
        everything = subset == Subset.ALL
        key, work = ("labels", history.labels) if everything else ("answered_by", history.answerers)
        by_mention = work(project)

    statuses = {status.value for status in STATUSES[subset]}
    name = project.catalogue.name
    mention_ids = []
    left_out: Counter[str] = Counter()
    # By identity, as mentions of different documents can be equal.
    details: dict[int, Record] = {}
    for pk, mention in mentions.items():
        if mention.status not in statuses or (assigned_only and pk not in by_mention):
            left_out[mention.status] += 1
            continue
        if pk in retired and not everything:
            left_out[RETIRED_CODE] += 1
            continue
        mention_ids.append(pk)
        detail = details[id(mention)] = {}
        if pk in retired:
            # `concepts` only ever holds codes of the edition that the export names.
            detail["retired_gold"] = [mention.concepts, *mention.alternatives]
            mention.concepts, mention.alternatives, mention.nil_reason = None, (), ""
        if mention.concepts is not None:
            detail["concept_names"] = [name(code) for code in mention.concepts]
        if mention.alternatives:
            detail["alternative_names"] = [[name(code) for code in codes] for codes in mention.alternatives]
        detail[key] = by_mention.get(pk, [])
        if pk in rulings:
            detail["ruling"] = rulings[pk]

    for document in documents:
        document.mentions = [mention for mention in document.mentions if id(mention) in details]
    kept = [(d, [details[id(m)] for m in d.mentions]) for d in documents if d.mentions or everything]
    others = [d for d in documents if not d.mentions and not everything]
    return Dataset(subset, provenance, kept, mention_ids, left_out, others, name_of=name)


def _provenance(project: Project, subset: Subset) -> Record:
    edition = project.edition
    return {
        "project": project.slug,
        "subset": subset.value,
        "vocabulary": edition.vocabulary.name,
        "edition": edition.label,
        "edition_checksum": edition.checksum,
        "guideline_version": project.guideline_version,
        "goi_version": version("goi"),
    }


@contextmanager
def one_moment() -> Iterator[None]:
    """Read one state of the database while people go on saving."""
    connection.ensure_connection()
    if connection.in_atomic_block or (connection.vendor == "sqlite" and connection.connection.in_transaction):
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would take the write lock here.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield

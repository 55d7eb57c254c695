"""The card's tables about the released data, and about how well methods link it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotation.releases.people import People
from annotation.releases.splits import SPLITS
from annotation.releases.tables import Cell, Table
from normalizers.documents import Document


def source_name(source: str | None) -> str:
    """None stands for all of them."""
    return _("All sources") if source is None else source or _("(no source)")


def _by_source(documents: Sequence[Document]) -> list[tuple[str, Sequence[Document]]]:
    found = defaultdict(list)
    for document in documents:
        found[document.source].append(document)
    each = [(source_name(source), found[source]) for source in sorted(found)] if len(found) > 1 else []
    return [*each, (source_name(None), documents)]


def statistics_table(documents: Sequence[Document]) -> Table:
    rows: list[list[Cell]] = []
    for source, members in _by_source(documents):
        mentions = [mention for document in members for mention in document.mentions]
        linked = [mention.concepts for mention in mentions if mention.concepts]
        concepts = len({code for codes in linked for code in codes})
        forms = len({mention.text for mention in mentions})
        nil = sum(mention.concepts == () for mention in mentions)
        ratio = sum(map(len, linked)) / concepts if concepts else None
        rows.append([source, len(members), len(mentions), forms, concepts, ratio, nil])
    columns = [_("Source"), _("Documents"), _("Mentions"), _("Distinct surface forms")]
    columns += [_("Distinct concepts"), _("Mentions per concept"), _("NIL")]
    note = _("Concepts are those of each mention's preferred gold answer. A mention counts for each of them.")
    return Table("statistics", _("Statistics of the data set"), columns, rows, [note], decimals=1)


def splits_table(documents: Sequence[Document], splits: dict[str, str]) -> Table:
    rows: list[list[Cell]] = []
    for source, members in _by_source(documents):
        sizes = Counter(splits[document.id] for document in members)
        mentions: Counter[str] = Counter()
        for document in members:
            mentions[splits[document.id]] += len(document.mentions)
        total = mentions.total()
        rows += [
            [source, split, sizes[split], mentions[split], 100 * mentions[split] / total if total else None]
            for split in SPLITS
        ]
    columns = [_("Source"), _("Split"), _("Documents"), _("Mentions"), _("Share of mentions (%)")]
    return Table("splits", _("Size of each split"), columns, rows, decimals=1)


def methods_table(evaluation: dict[str, Any] | None, people: People) -> Table:
    title, columns = _("Acc@1 of each linking method"), [_("Source"), _("Scored against"), "n"]
    if evaluation is None:
        return Table("methods", title, columns, [])
    sets = {"agreed": _("Agreed set"), "gold": _("Gold set")}

    def label(row: dict[str, Any]) -> str:
        return sets.get(row["against"]) or people.name(row["name"])

    rows = [
        [
            source_name(table["source"]),
            label(row),
            row["scores"][0]["n"],
            *(float(scores["acc1"]) if scores["n"] else None for scores in row["scores"]),
        ]
        for table in evaluation["tables"]
        # The report orders people by name, which would hint at who is who.
        for row in sorted(table["rows"], key=lambda row: (row["against"] in sets, label(row)))
    ]
    notes = [
        _(
            "Cross-validated over the project's documents in {folds} folds, not on this release's splits. "
            "n counts the mentions that accept an answer of one concept."
        ).format(folds=evaluation["folds"])
    ]
    if evaluation["is_sample"]:
        notes.append(_("A random sample of the documents was scored."))
    return Table("methods", title, [*columns, *evaluation["methods"]], rows, notes)

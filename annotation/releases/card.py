"""What the data set card says, as plain data in the active language."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.adjudication.models import Status
from annotation.exports.dataset import RETIRED_CODE
from annotation.exports.subsets import Subset
from annotation.guidelines.reading import ShownRule
from annotation.releases.agreement_tables import agreement_tables, audit_table, rounds_table
from annotation.releases.data_tables import methods_table, splits_table, statistics_table
from annotation.releases.disagreement_tables import answer_text, forms_table, kinds_table, pairs_table
from annotation.releases.options import Options
from annotation.releases.people import People
from annotation.releases.snapshot import Snapshot
from annotation.releases.tables import Table


@dataclass(frozen=True)
class CardRule:
    title: str
    markdown: str
    html: SafeString
    # Its triggers and examples.
    lines: list[str]


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    tables: Sequence[Table] = ()
    rules: Sequence[CardRule] = ()


@dataclass(frozen=True)
class Card:
    title: str
    language: str
    sections: list[Section]

    @property
    def tables(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]


def build_card(
    snapshot: Snapshot, options: Options, people: People, splits: dict[str, str], rules: list[ShownRule]
) -> Card:
    documents = [document for document, _details in snapshot.dataset.documents]
    rounds = [(f"{each.round.number}. {people.within(each.round.name)}", each) for each in snapshot.rounds]
    about_splits = _(
        "Train, development and test aim at {shares} percent of each source's mentions, drawn with seed "
        "{seed}. Documents of one group, and documents with the same text, stay in one split."
    ).format(shares=" / ".join(map(str, options.shares)), seed=options.seed)
    about_rounds = _("These figures cover each round as a whole, including mentions that this release lacks.")
    version = _("Guideline version {number}.").format(number=snapshot.guideline.version)
    sections = [
        Section(_("Data set"), facts=_facts(snapshot, options), tables=[statistics_table(documents)]),
        Section(_("What is left out"), _left_out(snapshot, options)),
        Section(_("Splits"), [about_splits], tables=[splits_table(documents, splits)]),
        Section(
            _("Agreement"), [about_rounds], tables=[rounds_table(rounds), *agreement_tables(rounds, people)]
        ),
        Section(_("Suggestion audit"), tables=[audit_table(rounds)]),
        Section(
            _("Disagreements"),
            tables=[
                kinds_table(rounds),
                pairs_table(rounds),
                forms_table(rounds, with_text=options.with_text),
            ],
        ),
        Section(_("Linking methods"), tables=[methods_table(snapshot.evaluation, people)]),
        Section(
            _("Guideline"),
            [version if rules else _("The project has no rule in force.")],
            rules=[_card_rule(rule) for rule in rules],
        ),
        Section(
            _("Files in the zip"), facts=_files(with_rewrites=options.with_text and bool(snapshot.pairs))
        ),
    ]
    return Card(f"{people.within(snapshot.project.name)} {options.name}", options.language, sections)


def _facts(snapshot: Snapshot, options: Options) -> list[tuple[str, str]]:
    provenance = snapshot.dataset.provenance
    contents = {
        Subset.GOLD: _("Mentions that the annotators agreed on or an adjudicator ruled on."),
        Subset.AGREED: _("Only mentions on which every annotator gave the same answer."),
        Subset.ALL: _("Every person's label, with skips, flags, comments and times, submitted or not."),
    }
    return [
        (str(options.subset.label), contents[options.subset]),
        (_("Frozen at"), f"{snapshot.taken_at:%Y-%m-%d %H:%M} UTC"),
        (_("Vocabulary"), provenance["vocabulary"]),
        (_("Edition"), provenance["edition"]),
        (_("Checksum of the edition"), provenance["edition_checksum"]),
        ("Goi", provenance["goi_version"]),
    ]


def _left_out(snapshot: Snapshot, options: Options) -> list[str]:
    left_out = snapshot.dataset.left_out
    reasons = [*Status.choices, (RETIRED_CODE, _("Gold on a retired code"))]
    counts = ", ".join(f"{label} {left_out[why]}" for why, label in reasons if left_out[why])
    return [
        _("Mentions left out: {counts}.").format(counts=counts) if counts else _("No mention is left out."),
        _("The clinical text is included as it was imported. Goi does not de-identify it.")
        if options.with_text
        else _(
            "The clinical text is left out, with titles, surface forms, comments, reasons and guideline "
            "examples taken from documents. Offsets, the SHA-256 of each text, and the documents' ids, "
            "groups and sources remain."
        ),
        _("The people who did the work are named.")
        if options.with_names
        else _("The people who did the work have pseudonyms, the same in every release of this project."),
    ]


def _card_rule(rule: ShownRule) -> CardRule:
    triggers = [
        (_("Words in the mention"), rule.triggers.words),
        (_("Words nearby"), rule.triggers.nearby),
        (_("Source"), rule.triggers.sources),
        (_("Concepts among the candidates"), [concept.name for concept in rule.trigger_concepts]),
    ]
    lines = [f"{kind}: {', '.join(values)}" for kind, values in triggers if values]
    for example in rule.examples:
        answers = [
            f"{mark} {answer_text([f'{concept.name} ({concept.code})' for concept in concepts])}"
            for mark, concepts in (("✓", example.accepted), ("✗", example.rejected))
            if concepts is not None
        ]
        lines.append("{}【{}】{} → {}".format(*example.parts, " / ".join(answers)))
    return CardRule(f"{rule.number}. {rule.title}", rule.body, rule.html, lines)


def _files(*, with_rewrites: bool) -> list[tuple[str, str]]:
    rewrites = [("rewrites/", _("Each split's approved sentences, rewrites and constraints."))]
    return [
        ("data/", _("Each split as JSON Lines and CSV. Offsets count code points, end exclusive.")),
        ("data/documents.csv", _("Each document's split, and the SHA-256 of its text in UTF-8.")),
        *(rewrites if with_rewrites else []),
        ("tables/", _("Each table of this card as CSV and LaTeX.")),
        ("release.json", _("The settings of this release.")),
        ("SHA256SUMS", _("The checksum of every other file.")),
    ]

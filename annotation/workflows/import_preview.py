"""The preview of raw text: the guessed columns as a form, and the first documents that they give."""

from dataclasses import dataclass, fields
from itertools import islice
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.common.errors import explain
from normalizers.errors import InputError
from normalizers.formats.raw_columns import DETAILS
from normalizers.formats.raw_files import File, RawFile, raw_files
from normalizers.formats.raw_layout import NO_COLUMN, WHICH_HEADER, Choices, Layout, Unit
from normalizers.formats.workbook import Workbook

ROWS_SHOWN = 8
COLUMNS_OFFERED = 200
# How far into an archive the preview looks for a table.
FILES_LOOKED_AT = 200
LAST_HEADER_ROW = 10_000

UNITS = {
    Unit.FILE: _("Each .txt file is one document"),
    Unit.ROW: _("Each row is a document"),
    Unit.TERM: _("Each row is a term with no context"),
}
DETAIL_LABELS = {
    "id": _("Document id"),
    "source": _("Source"),
    "group": _("Patient or group"),
    "title": _("Title"),
}
TEXT_LABEL = _("Text")
DETAIL_HELP = {
    "id": _("Without one, ids are made from the file's content."),
    "group": _("Keeps one patient's reports together in training and splits."),
}


def propose_field() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("Propose mentions"),
        required=False,
        initial=True,
        help_text=_("In documents that have none, from the vocabulary and the project's gold."),
    )


class ShapeForm(forms.Form):
    """The choices that decide which columns there are."""

    unit = forms.ChoiceField(label=_("Read as"), choices=list(UNITS.items()), required=False)
    sheet = forms.CharField(label=_("Sheet"), required=False, strip=False, max_length=200)
    header_row = forms.IntegerField(
        label=_("Header row"),
        required=False,
        min_value=0,
        max_value=LAST_HEADER_ROW,
        help_text=_("0 if there is no header. If empty, it is found by its column names."),
    )


@dataclass
class Preview:
    files: list[RawFile]
    file: RawFile
    layout: Layout | None
    form: forms.Form
    # What the page shows, as choices that leave nothing in doubt.
    choices: Choices
    problem: str
    # Whether the page that was sent showed these columns, so that importing may go ahead.
    is_confirmed: bool

    @property
    def shape(self) -> str:
        return _shape(self.layout)

    @property
    def columns(self) -> list[tuple[str, list[str]]]:
        """Each column's name and what it is used as."""
        assert self.layout
        uses = [(position, TEXT_LABEL) for position in self.layout.text]
        uses += [(position, DETAIL_LABELS[detail]) for detail, position in self.layout.details.items()]
        return [
            (name, [str(use) for used, use in uses if used == position])
            for position, name in enumerate(_column_names(self.layout))
        ]

    @property
    def rows(self) -> list[list[str]]:
        assert self.layout
        return [row[:COLUMNS_OFFERED] for row in self.layout.sample[:ROWS_SHOWN]]


def preview_of(upload: list[File], data: QueryDict | None = None) -> Preview | None:
    """None if the upload has no raw text. `data` is the preview's own form, as it was sent."""
    files = list(islice((file for file in raw_files(upload, Choices()) if file.text), FILES_LOOKED_AT))
    if not files:
        return None
    file = next((file for file in files if not file.is_txt), files[0])
    choices, problem = Choices(), ""
    layout = file.layout(choices)
    is_confirmed = False
    if data is not None:
        try:
            choices = _shape_chosen(data)
            layout = file.layout(choices)
            if is_confirmed := data.get("shape") == _shape(layout):
                layout = file.layout(_with_columns(choices, data)) if layout else None
        except InputError as error:
            problem, is_confirmed = explain(error), False
    choices = _settled(file, layout, choices, has_txt=any(file.is_txt for file in files))
    form = _form(file, layout, choices, propose=data is None or "propose" in data)
    return Preview(files[:ROWS_SHOWN], file, layout, form, choices, problem, is_confirmed)


def _shape(layout: Layout | None) -> str:
    return f"{layout.start.line}:{layout.has_header}:{layout.start.sheet}" if layout else "files"


def _shape_chosen(data: QueryDict) -> Choices:
    form = ShapeForm(data)
    if not form.is_valid():
        raise InputError("The header row must be a number from 0 to {limit}.", limit=LAST_HEADER_ROW)
    return Choices(**form.cleaned_data)


def _with_columns(choices: Choices, data: QueryDict) -> Choices:
    if not data.getlist("text_column"):
        raise InputError("Choose at least one column of text.")
    details: dict[str, Any] = {f"{detail}_column": data.get(f"{detail}_column", "") for detail in DETAILS}
    return Choices(choices.unit, choices.sheet, choices.header_row, data.getlist("text_column"), **details)


def _settled(file: RawFile, layout: Layout | None, choices: Choices, *, has_txt: bool) -> Choices:
    if layout is None:
        return Choices(Unit.FILE)
    header_row = choices.header_row
    # A header that is found by its names stays open, since other files may have other titles.
    if header_row is None and (WHICH_HEADER in layout.doubts or not layout.has_known_header):
        header_row = layout.start.line if layout.has_header else 0
    details: dict[str, Any] = {
        f"{detail}_column": layout.reference(layout.details[detail])
        if detail in layout.details
        else NO_COLUMN
        for detail in DETAILS
    }
    rows = Unit.FILE if has_txt and not file.is_txt else Unit.ROW
    return Choices(
        Unit.TERM if layout.terms else rows,
        layout.start.sheet if len(_sheets(file)) > 1 else "",
        header_row,
        [layout.reference(position) for position in layout.text],
        **details,
    )


def _sheets(file: RawFile) -> list[str]:
    return list(file.text.sheets) if isinstance(file.text, Workbook) else []


def _column_names(layout: Layout) -> list[str]:
    return [
        heading[:40] or gettext("Column %(number)s") % {"number": number}
        for number, heading in enumerate(layout.headings[:COLUMNS_OFFERED], 1)
    ]


def _form(file: RawFile, layout: Layout | None, choices: Choices, *, propose: bool) -> forms.Form:
    initial = {field.name: getattr(choices, field.name) for field in fields(choices)}
    form = ShapeForm(initial={**initial, "propose": propose})
    if not file.is_txt:
        # Beside a table, .txt files stay whole.
        rows = Unit.FILE if choices.unit == Unit.FILE else Unit.ROW
        form.fields["unit"].widget.choices = [(rows, UNITS[Unit.ROW]), (Unit.TERM, UNITS[Unit.TERM])]
    if choices.sheet:
        form.fields["sheet"].widget = forms.Select(choices=[(sheet, sheet) for sheet in _sheets(file)])
    else:
        del form.fields["sheet"]
    if layout is None:
        del form.fields["header_row"]
    else:
        columns = [(layout.reference(position), name) for position, name in enumerate(_column_names(layout))]
        form.fields["text_column"] = forms.MultipleChoiceField(
            label=TEXT_LABEL,
            choices=columns,
            widget=forms.CheckboxSelectMultiple,
            help_text=_("Several columns are joined, with an empty line between them."),
        )
        for detail, label in DETAIL_LABELS.items():
            form.fields[f"{detail}_column"] = forms.ChoiceField(
                label=label,
                choices=[(NO_COLUMN, _("No column")), *columns],
                help_text=DETAIL_HELP.get(detail, ""),
            )
    for field in form.fields.values():
        field.widget.attrs["data-submit-on-change"] = True
    form.fields["propose"] = propose_field()
    return form

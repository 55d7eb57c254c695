"""Fields for uploads. Each gives a list of (content, name), ready for `enqueue(files=...)`."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.fields import empty

from normalizers.formats import limits

Files = list[tuple[bytes, str]]


def _too_large() -> str:
    return _("An upload can hold at most %(limit)s MB.") % {"limit": limits.FILE_BYTES // limits.MEGABYTE}


def _read(uploads: Sequence[UploadedFile], *, multiple: bool) -> Files:
    if len(uploads) > 1 and not multiple:
        raise ValidationError(_("Send one file at a time."))
    if sum(upload.size or 0 for upload in uploads) > limits.FILE_BYTES:
        raise ValidationError(_too_large())
    return [(upload.read(), upload.name or "") for upload in uploads]


class UploadInput(forms.FileInput):
    """Tells the browser the limit, so that it refuses a large file before sending any of it."""

    template_name = "jobs/upload_input.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        limit = {"data-max-bytes": str(limits.FILE_BYTES), "data-too-large": _too_large()}
        return super().get_context(name, value, {**(attrs or {}), **limit})

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return files.getlist(name) if files else []


class UploadField(forms.FileField):
    widget = UploadInput

    def __init__(self, *, multiple: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.multiple = self.widget.attrs["multiple"] = multiple

    def clean(self, data: Any, initial: Any = None) -> Files:
        clean_one = super().clean
        self.validate(data)
        return _read([clean_one(upload) for upload in data], multiple=self.multiple)


class ApiUploadField(serializers.FileField):
    """With `multiple`, the multipart field may be repeated."""

    def __init__(self, *, multiple: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.multiple = multiple

    def get_value(self, dictionary: Any) -> Any:
        # A JSON body cannot carry a file.
        return (hasattr(dictionary, "getlist") and dictionary.getlist(self.field_name)) or empty

    def to_internal_value(self, data: Any) -> Any:
        check_one = super().to_internal_value
        for upload in data:
            check_one(upload)
        return _read(data, multiple=self.multiple)

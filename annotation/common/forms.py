from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from annotation.common.errors import explain
from normalizers.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """Turn a refusal into an error on the form, so that what was typed is kept."""
    try:
        yield
    except InputError as error:
        form.add_error(None, explain(error))

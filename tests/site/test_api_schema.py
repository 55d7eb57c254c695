from io import StringIO

from django.core.management import call_command
from drf_spectacular.management.commands.spectacular import Command


def test_the_openapi_schema_is_valid_and_complete(db):
    output = StringIO()
    call_command(Command(), "--validate", "--fail-on-warn", stdout=output)
    assert "/api/projects/{slug}/assignments/{assignment_id}/labels/" in output.getvalue()

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from annotation.corpus.models import Member
from annotation.jobs.held import discard_expired
from annotation.jobs.models import HeldFile, Job
from annotation.jobs.progress import discard_progress
from annotation.jobs.registry import Run
from annotation.jobs.runner import run_due
from annotation.jobs.status import status_of
from annotation.workflows import imports
from normalizers.errors import InputError
from normalizers.formats.raw_layout import Choices
from tests.formats.test_workbooks import workbook

CSV = """検査番号,患者ID,所見,備考
n1,p1,右肺に肺癌を認める。,<b>至急</b>
n2,p2,黄疸を認めない。,なし
""".encode()


def upload(cast, data=CSV, name="reports.csv"):
    client = cast.client(cast.ada)
    url = reverse("import_documents", args=[cast.project.slug])
    return client, client.post(url, {"file": SimpleUploadedFile(name, data), "propose": "on"}).url


def as_shown(page, **changes):
    preview = page.context["preview"]
    values = {field.name: field.value() for field in preview.form if field.value() is not None}
    return {**values, "shape": preview.shape, **changes}


def run_import():
    Job.objects.exclude(kind="documents.import").delete()
    with pytest.MonkeyPatch.context() as patch:
        # Training is not under test.
        patch.setattr(imports, "request_suggestions", lambda project: None)
        patch.setattr("annotation.suggestions.proposing.request_suggestions", lambda project: None)
        run_due("test")
    return status_of(Job.objects.get(kind="documents.import"))


def test_the_preview_shows_its_guess_and_takes_corrections(cast):
    client, url = upload(cast)
    page = client.get(url)
    assert page.context["preview"].choices == Choices(
        "row", "", None, ["所見"], "検査番号", "none", "患者ID", "none"
    )
    assert "&lt;b&gt;至急" in page.text
    assert not Job.objects.filter(kind="documents.import").exists()

    client.post(url, as_shown(page, title_column="備考", action="import"))
    assert "proposing mentions in 2 documents" in run_import().notes[1]
    document = cast.project.documents.get(name="n1")
    assert (document.group, document.title) == ("p1", "<b>至急</b>")
    assert any("肺癌" in mention.text for mention in document.mentions.all())
    assert not HeldFile.objects.exists()
    assert client.get(url).status_code == 302


def test_another_sheet_is_shown_before_it_is_imported(cast):
    data = workbook(a=[["text"], ["右肺に肺癌を認める。"]], b=[["no", "病名"], [1, "黄疸"]])
    client, url = upload(cast, data, "a.xlsx")
    page = client.post(url, as_shown(client.get(url), sheet="b", action="import"))
    assert page.context["preview"].rows == [["1", "黄疸"]]
    client.post(url, as_shown(page, unit="term", action="import"))
    assert run_import().notes == ["Added 1 documents and 1 mentions."]


@pytest.mark.parametrize("change", [{"header_row": "x"}, {"header_row": 99}, {"text_column": []}])
def test_a_bad_choice_is_explained_and_keeps_the_upload(cast, change):
    client, url = upload(cast)
    page = client.post(url, as_shown(client.get(url), action="import", **change))
    assert page.context["preview"].problem
    assert HeldFile.objects.exists()


def test_a_held_upload_is_its_uploaders_for_a_day(cast):
    client, url = upload(cast)
    assert cast.client(cast.alice).get(url).status_code == 403
    assert cast.client(cast.otto).get(url).status_code == 404
    Member.objects.filter(user=cast.bob).update(role="admin")
    assert cast.client(cast.bob).post(url, {"action": "discard"}).status_code == 302
    assert cast.client(cast.bob).get(url).status_code == 302
    assert client.get(url).status_code == 200
    HeldFile.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert client.get(url).status_code == 302
    discard_expired()
    assert not HeldFile.objects.exists()


def test_annotated_formats_skip_the_preview(cast):
    _, url = upload(cast, b'{"id": "n1", "text": "x"}', "a.jsonl")
    assert url == reverse("job", args=[Job.objects.get(kind="documents.import").pk])


def test_the_api_takes_the_same_choices(cast):
    data = {"file": SimpleUploadedFile("a.csv", CSV), "text_column": "備考", "propose": "false"}
    cast.client(cast.ada).post(reverse("api_import_documents", args=[cast.project.slug]), data)
    assert run_import().notes == ["Added 2 documents and 0 mentions."]
    assert cast.project.documents.get(name="n2").text == "なし"


def test_the_command_adds_a_file_once_and_refuses_changed_text(cast, tmp_path):
    path = tmp_path / "n1.txt"
    path.write_bytes("右肺に肺癌を認める。".encode())
    for _ in range(2):
        call_command("import_documents", path, "--project", cast.project.slug, "--no-propose")
    assert not cast.project.documents.get(name="n1").mentions.exists()
    path.write_bytes("黄疸。".encode())
    with pytest.raises(CommandError, match=r"n1\.txt: .*document n1, with different text"):
        call_command("import_documents", path, "--project", cast.project.slug)


def test_two_tables_of_linked_terms_do_not_collide(cast):
    files = [(f"mention,concepts\n{term},C1\n".encode(), "terms.csv") for term in ("肺癌", "肺がん")]
    notes = imports.import_documents(project=cast.project, files=files * 2, actor=None)
    assert notes[0].params == {"documents": 2, "mentions": 2}


def test_a_fault_in_a_late_step_undoes_the_earlier_ones(cast, monkeypatch):
    monkeypatch.setattr(imports, "DOCUMENTS_PER_STEP", 1)
    seen = []
    with pytest.raises(InputError, match="line 4"):
        imports.import_documents(
            project=cast.project,
            files=[(CSV + "d1,p3,別の本文。,\n".encode(), "a.csv")],
            actor=None,
            progress=lambda done, total, stage: seen.append((stage, done, total)),
        )
    assert seen[2:4] == [(imports.READING, 3, 0), (imports.STORING, 0, 3)]
    assert cast.project.documents.count() == 2


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite keeps progress in a file")
def test_progress_inside_a_transaction_shows_without_a_write(cast, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    job = Job.objects.create(kind="documents.import", state="running", created_by=cast.ada)
    with transaction.atomic():
        Run(job).progress(4000, 9000, imports.STORING)
    assert Job.objects.get(pk=job.pk).done == 0
    page = cast.client(cast.ada).get(reverse("job", args=[job.pk]))
    assert "4,000 / 9,000" in page.text
    assert page.context["status"].trouble is None
    discard_progress(job)
    assert not list(tmp_path.glob("progress/*"))

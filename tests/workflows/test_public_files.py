"""Every public documents file goes into a project."""

import pytest
from django.core.management import call_command

from annotation.common.commands import read_file
from annotation.corpus.models import Project
from annotation.vocabularies.models import Edition
from annotation.workflows.imports import import_documents
from tests.shared_data import shared_file


def project_on(vocabulary):
    call_command("import_vocabulary", shared_file(vocabulary), "--name", "public")
    return Project.objects.create(slug="public", name="public", edition=Edition.objects.latest("id"))


def imported(project, name):
    notes = import_documents(project=project, files=[read_file(shared_file(name))], actor=None)
    return notes[0].params, " ".join(note.render() for note in notes[1:])


@pytest.mark.django_db
def test_the_english_corpora_import_with_medic():
    project = project_on("en/medic.tsv")
    assert imported(project, "en/NCBItestset_corpus.txt")[0] == {"documents": 100, "mentions": 960}
    assert imported(project, "en/NCBIdevelopset_corpus.txt")[0]["documents"] == 100
    counts, notes = imported(project, "en/NCBItrainset_corpus.txt")
    assert counts["documents"] == 592
    assert "Repeated documents kept once: 1" in notes
    assert "10923035" in notes
    assert imported(project, "en/CDR_sample.BioC.xml")[0]["documents"] == 20


@pytest.mark.django_db
def test_the_japanese_corpora_and_term_tables_import_with_the_master():
    project = project_on("ja/b_20240601.zip")
    assert imported(project, "ja/context.documents.jsonl")[0] == {"documents": 96, "mentions": 506}
    assert "476 mentions came with concepts" in imported(project, "ja/context.agreed.jsonl")[1]
    terms = {"manbyo.train": 23_927, "manbyo.dev": 3010, "patient.train": 3935, "patient.dev": 462}
    for name, count in terms.items():
        assert imported(project, f"ja/{name}.tsv")[0] == {"documents": count, "mentions": count}
    other = Project.objects.create(slug="other", name="other", edition=project.edition)
    assert imported(other, "ja/MedTxt-CR-JA-training.xml")[0] == {"documents": 148, "mentions": 2348}

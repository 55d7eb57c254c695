import csv
import io
import json
import zipfile

import pytest
from django.urls import reverse

from annotation.accounts.models import User
from annotation.corpus.access import project_named
from annotation.demo.loading import load_demo
from annotation.exports.rewrites import export_rewrites
from annotation.releases.releasing import create_release
from normalizers.linking import METHODS


@pytest.fixture
def blog(db):
    load_demo()
    return project_named("blog")


def test_both_formats_hold_the_approved_sentences_with_their_constraints(blog):
    jsonl, tsv = (export_rewrites(project=blog, actor=None, format_name=f).content for f in ("jsonl", "tsv"))
    records = [json.loads(line) for line in jsonl.splitlines()]
    assert len(records) == 3
    assert {key: records[1][key] for key in ("source", "rewrite", "positive", "negative")} == {
        "source": "朝からムカムカして何も食べられない😢",
        "rewrite": "朝から悪心があり、食事を摂れない。",
        "positive": [["悪心"]],
        "negative": ["ムカムカして"],
    }
    rows = csv.DictReader(io.StringIO(tsv.decode("utf-8-sig")), delimiter="\t")
    assert [(r["source"], json.loads(r["positive"])) for r in rows] == [
        (r["source"], r["positive"]) for r in records
    ]


def test_the_report_scores_each_kind_of_draft(blog, client):
    client.force_login(
        User.objects.get(username="demo-takahashi"), "django.contrib.auth.backends.ModelBackend"
    )
    unchanged, substitution = client.get(reverse("rewriting_report", args=["blog"])).context["scores"]
    assert (unchanged.constraints, unchanged.sari.add) == (((0, 2), (0, 2)), 0)
    assert substitution.constraints == ((2, 2), (2, 2))
    assert substitution.sari.score > unchanged.sari.score


@pytest.mark.parametrize("with_text", [True, False])
def test_a_release_holds_the_rewrites_only_with_the_text_and_without_names(blog, monkeypatch, with_text):
    for slow in METHODS.keys() - {"exact", "goi"}:
        monkeypatch.delitem(METHODS, slow)
    release = create_release(project=blog, name="v1", with_text=with_text, actor=None)
    with zipfile.ZipFile(io.BytesIO(release.archive.content)) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert ("食事を摂れない" in everything) == with_text
    assert "demo-sato" not in everything

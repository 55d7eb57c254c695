import csv
import hashlib
import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command
from markdown_it import MarkdownIt

from annotation.accounts.models import AuditEvent
from annotation.corpus.documents import add_documents
from annotation.jobs.runner import run_due
from annotation.labelling.models import Exposure
from annotation.releases.models import Archive, releases_holding
from annotation.releases.reading import fetch_release
from annotation.releases.releasing import create_release
from normalizers.formats import read_documents
from tests.cast import document
from tests.releases.conftest import QUOTED
from tests.releases.stored import stored_release

PAGE = "/p/study/export/releases/"
API = "/api/projects/study/releases/"
TEXT = [
    QUOTED,
    "もやもや",
    "モヤモヤ",
    "ぜいぜい",
    "ごつごつ",
    "秘密の題名",
    "覚え書き",
    "判断の経緯",
    "𠮷田",
]
NAMES = ["alice", "bob", "judy", "花房", "亜里沙"]


def release(cast, name="v1", **options):
    return create_release(project=cast.project, name=name, actor=cast.ada, **{"language": "en", **options})


def files_of(release):
    with zipfile.ZipFile(io.BytesIO(fetch_release(release=release, actor=None))) as archive:
        return {path: archive.read(path).decode() for path in archive.namelist()}


def table(files, key):
    return list(csv.DictReader(io.StringIO(files[f"tables/{key}.csv"].removeprefix("\ufeff"))))


def records(files):
    lines = [line for path in files if path.endswith(".jsonl") for line in files[path].splitlines()]
    return {record["id"]: record for record in map(json.loads, lines)}


def found(words, files):
    everything = "\n".join([*files, *files.values()]).lower()
    return [word for word in words if word in everything]


def test_text_and_names_are_each_left_out_of_every_file(study):
    whole = files_of(release(study, "whole", subset="all", with_text=True, with_names=True))
    assert found(TEXT + NAMES, whole) == TEXT + NAMES
    for subset in ("all", "gold"):
        no_text = files_of(release(study, f"{subset}1", subset=subset, with_names=True, language="ja"))
        assert found(TEXT, no_text) == []
        assert "架空のしこりの例" in no_text["README.md"].replace("【", "").replace("】", "")
        no_names = files_of(release(study, f"{subset}2", subset=subset, with_text=True))
        assert found(NAMES, no_names) == []
    first = records(no_text)["d1"]
    assert first["text_sha256"] == hashlib.sha256(records(whole)["d1"]["text"].encode()).hexdigest()
    assert [(m["start"], m["end"], m["text"]) for m in first["mentions"]] == [
        (3, 5, ""),
        (10, 12, ""),
        (16, 18, ""),
    ]
    again = files_of(release(study, "again"))
    people = [who["annotator"] for who in records(again)["d1"]["mentions"][0]["answered_by"]]
    assert people == [who["annotator"] for who in records(no_names)["d1"]["mentions"][0]["answered_by"]]
    assert {row["Scored against"] for row in table(again, "methods")} == {*people, "Agreed set", "Gold set"}
    assert len(set(people)) == 2


def test_the_card_has_the_studys_figures_and_the_data_imports_again(study):
    files = files_of(release(study, with_text=True, with_names=True))
    assert list(table(files, "statistics")[-1].values()) == ["All sources", "3", "6", "6", "6", "1.0", "1"]
    # The example is left out: five of the other eight mentions agree.
    overall = next(row for row in table(files, "agreement") if row["Source"] == "All sources")
    assert (overall["n"], overall["Accuracy"]) == ("8", "0.625")
    assert list(table(files, "repeated-pairs")[0].values())[1:3] == ["腫瘍", "肺腫瘍"]
    assert list(table(files, "repeated-forms")[0].values())[1:] == ["もやもや影", "腫瘍", "肺腫瘍", *"222"]
    assert "Mentions left out: Disputed 3" in files["README.md"]
    for page in (files["card.html"], MarkdownIt().render(files["README.md"])):
        assert "<strong>bob</strong>" in page
        assert not any(markup in page for markup in ("<script", "<img", "<b>"))
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").splitlines())
    assert sums == {path: hashlib.sha256(text.encode()).hexdigest() for path, text in files.items()}
    for extension in ("jsonl", "csv"):
        paths = [f"data/{split}.{extension}" for split in ("train", "development", "test")]
        documents = [d for path in paths for d in read_documents(files[path].encode(), path).documents]
        assert sorted((d.id, len(d.mentions)) for d in documents) == [("d1", 3), ("d2", 2), ("d3", 1)]


def test_a_release_stays_the_same_while_the_next_has_the_new_gold(study):
    first = release(study)
    before = fetch_release(release=first, actor=None)
    study.project.documents.filter(name="d1").update(title="changed")
    add_documents(project=study.project, documents=[document("d9", "[黄疸]あり")])
    round = study.open_round(mentions=study.project.mentions.filter(text="黄疸"), name="Next")
    for person in (study.alice, study.bob):
        study.label(round, person, "黄疸", "L2")
        study.submit(round, person)
    second = release(study, "v2")
    response = study.client(study.ada).post(f"{PAGE}{first.pk}/download/")
    assert response.content == before
    assert hashlib.sha256(before).hexdigest() == first.sha256
    scored = [
        next(int(row["n"]) for row in table(files_of(made), "methods") if row["Scored against"] == "Gold set")
        for made in (first, second)
    ]
    assert scored[1] == scored[0] + 1


def test_an_evaluation_that_is_overtaken_while_it_runs_is_not_used(study):
    add_documents(project=study.project, documents=[document("d9", "[黄疸]あり")])
    round = study.open_round(mentions=study.project.mentions.filter(text="黄疸"), name="Next")
    for person in (study.alice, study.bob):
        study.label(round, person, "黄疸", "L2")
    study.submit(round, study.alice)

    def submit_meanwhile(done, total):
        if done == 1:
            study.submit(round, study.bob)

    rows = table(files_of(release(study, progress=submit_meanwhile)), "methods")
    # 腫瘤, 肺癌, 胃癌, ぜいぜい and now 黄疸.
    assert next(row["n"] for row in rows if row["Scored against"] == "Gold set") == "5"


def test_documents_are_held_through_the_data_a_table_or_an_example(study):
    add_documents(project=study.project, documents=[document("d6", "右に[もやもや影]")])
    with_text = release(study, with_text=True)
    release(study, "bare")
    holding = {d.name: list(releases_holding(d)) for d in study.project.documents.all()}
    # The table spells the form as d6 does, not as d4 does. The example is from d5.
    assert holding == {**{f"d{n}": [with_text] for n in (1, 2, 3, 5, 6)}, "d4": []}


def test_the_page_and_the_api_make_releases_by_a_job(study):
    client = study.client(study.ada)
    form = {"name": "初版 1.0", "subset": "gold", "language": "ja", "seed": 3}
    form |= {"train": 80, "development": 10, "test": 10}
    assert client.post(PAGE, {**form, "test": 20}).context["form"].non_field_errors()
    assert client.post(PAGE, form).status_code == 302
    assert client.post(PAGE, form).context["form"].non_field_errors()
    assert client.post(API, {"name": "../x"}, content_type="application/json").status_code == 400
    job = client.post(API, {"name": "v2"}, content_type="application/json").json()
    run_due("worker")
    assert client.get(job["url"]).json()["state"] == "done"
    second, first = client.get(API).json()
    assert (first["name"], first["seed"], second["with_text"]) == ("初版 1.0", 3, False)
    assert client.post(API, {"name": "V2"}, content_type="application/json").status_code == 409
    assert first["sha256"] in client.get(PAGE).text
    assert not Exposure.objects.filter(user=study.ada).exists()
    assert "データセットの統計" in client.get(f"{PAGE}{first['id']}/").text
    assert Exposure.objects.filter(user=study.ada).exists()
    content = client.post(f"{API}{first['id']}/download/", headers={"Accept": "application/zip"}).content
    assert hashlib.sha256(content).hexdigest() == first["sha256"]
    actions = AuditEvent.objects.filter(action__endswith="release", actor=study.ada).order_by("id")
    assert [event.action for event in actions] == ["release", "release", "download_release"]


def test_an_admin_with_work_open_is_refused_everywhere(cast):
    made = stored_release(cast.project)
    cast.open_round(cast.alice, cast.ada)
    client = cast.client(cast.ada)
    responses = [client.get(url) for url in (PAGE, API, f"{PAGE}{made.pk}/")]
    responses += [client.post(f"{url}{made.pk}/download/") for url in (PAGE, API)]
    responses += [client.post(url, {"name": "v1", "subset": "all"}) for url in (PAGE, API)]
    assert {response.status_code for response in responses} == {403}


def test_the_list_takes_a_fixed_number_of_queries(cast, django_assert_max_num_queries):
    for number in range(10):
        made = stored_release(cast.project)
        made.name, made.created_by = str(number), cast.ada
        made.save()
    client = cast.client(cast.ada)
    with django_assert_max_num_queries(9):
        assert client.get(PAGE).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_the_commands_make_list_and_fetch_a_release(cast, tmp_path, capsys):
    with pytest.raises(CommandError, match="nothing to release"):
        call_command("release", project="study", name="v1")
    cast.open_round()
    call_command("release", project="study", name="v1", subset="all", output=tmp_path / "a.zip")
    call_command("releases", project="study", fetch="v1", output=tmp_path / "b.zip")
    call_command("releases", project="study")
    assert capsys.readouterr().out.count(hashlib.sha256((tmp_path / "b.zip").read_bytes()).hexdigest()) == 3
    Archive.objects.update(content=b"damaged")
    with pytest.raises(CommandError, match="checksum"):
        call_command("releases", project="study", fetch="v1", output=tmp_path / "c.zip")

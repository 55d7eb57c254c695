import re
from urllib.parse import urljoin

from annotation.jobs.models import Job
from annotation.jobs.runner import run_due
from annotation.termmap import jobs
from annotation.termmap.scheduling import request_map
from tests.disagreements.test_analysis import imported
from tests.termmap.test_clustering import TERMS

PAGE = "/p/study/agreement/1/map/"
CASES = [("<i>腫瘍", "RR", "C1", "C2")] * 2 + [(term, "CR", "C1", "C1") for term in TERMS]


def test_a_job_draws_a_map_whose_marks_lead_to_their_mentions(cast):
    imported(cast, CASES)
    client = cast.client(cast.judy)
    assert client.get(PAGE).context["map"] is None
    started = client.post(PAGE, {"topics": 3, "ngrams": "skippy-3"})
    run_due("test")
    assert client.get(started.url).context["job"].result_url == PAGE

    response = client.get(PAGE)
    page, picture = response.content.decode(), response.context["picture"]
    assert len(picture.points) == len(TERMS) + 1
    assert "<i>" not in page
    [disputed] = re.findall(r'<a href="([^"]+)"[^>]*><title>[^<]*</title><use href="#shape-1"', page)
    assert [mention.text for mention in client.get(urljoin(PAGE, disputed)).context["page"]] == [
        "<i>腫瘍"
    ] * 2
    for groups in (picture.topics, picture.branches):
        assert (sum(g.disputed for g in groups), sum(g.mentions for g in groups)) == (2, len(CASES))
    narrowed = client.get(PAGE, {"colour": "source", "topic": picture.points[0].topic}).context
    assert narrowed["picture"].legend == {0: "CR", 1: "RR"}
    assert 0 < narrowed["page"].paginator.count < len(picture.points)

    cast.project.documents.get(name="d1").delete()
    assert client.get(PAGE).context["map"] is None


def test_a_pilot_keeps_its_place_on_a_full_map(cast, monkeypatch):
    cast.open_round(mentions=cast.project.mentions.filter(text="咳嗽"))
    imported(cast, CASES)
    monkeypatch.setattr(jobs, "MAX_FORMS", 2)
    assert jobs.forms_to_map(cast.project) == ["咳嗽", "<i>腫瘍"]


def test_too_few_forms_fail_with_the_reason(cast):
    request_map(cast.project)
    run_due("test")
    job = Job.objects.get(kind="termmap.draw")
    assert (job.state, "share characters" in job.notes[0]["template"]) == ("failed", True)


def test_the_blind_and_bad_settings_start_no_job(cast):
    cast.open_round(cast.alice, cast.ada)
    assert cast.client(cast.ada).post(PAGE, {"topics": 5, "ngrams": "skippy-2"}).status_code == 403
    form = cast.client(cast.judy).post(PAGE, {"topics": 500, "ngrams": "skippy-9"}).context["form"]
    assert set(form.errors) == {"topics", "ngrams"}
    assert not Job.objects.filter(kind="termmap.draw").exists()

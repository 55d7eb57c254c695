from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.jobs.models import Job, Worker
from annotation.jobs.queue import enqueue
from annotation.jobs.registry import Outcome
from annotation.jobs.runner import run_due


def ago(seconds):
    return timezone.now() - timedelta(seconds=seconds)


def test_a_job_is_seen_by_site_admins_and_by_its_creator_while_a_member(cast, handle):
    job = enqueue("test", user=cast.judy, project="study")

    def statuses(user):
        return {cast.client(user).get(f"{base}/jobs/{job.pk}/").status_code for base in ("", "/api")}

    assert [statuses(user) for user in (cast.judy, cast.root, cast.ada)] == [{200}, {200}, {404}]
    cast.judy.memberships.all().delete()
    assert statuses(cast.judy) == {404}


@pytest.mark.parametrize(
    ("state", "beat", "moved", "trouble", "words"),
    [
        ("queued", 60, 0, "no_worker", "No worker is running"),
        ("queued", 0, 0, None, "updates by itself"),
        ("queued", 0, 90, "no_progress", "no progress for over a minute"),
        ("running", 60, 0, "worker_silent", "gone silent"),
        ("running", 0, 90, "no_progress", "no progress for over a minute"),
        ("running", 0, 30, None, "updates by itself"),
    ],
)
def test_the_page_says_why_a_job_is_not_moving(admin_client, handle, state, beat, moved, trouble, words):
    job = enqueue("test")
    Job.objects.update(state=state, worker="w", run_after=ago(moved), progressed_at=ago(moved))
    Worker.objects.create(name="w", seen_at=ago(beat))
    assert words in admin_client.get(f"/jobs/{job.pk}/").text
    assert admin_client.get(f"/api/jobs/{job.pk}/").json()["trouble"] == trouble


@pytest.mark.parametrize(("moved", "trouble"), [(5, None), (90, "no_progress")])
def test_waiting_is_trouble_only_behind_a_job_that_hangs(admin_client, handle, moved, trouble):
    ahead, waiting = enqueue("test"), enqueue("test")
    Job.objects.update(run_after=ago(300))
    Job.objects.filter(pk=ahead.pk).update(state="running", worker="w", progressed_at=ago(moved))
    Worker.objects.create(name="w", seen_at=ago(0))
    assert admin_client.get(f"/api/jobs/{waiting.pk}/").json()["trouble"] == trouble


def test_the_page_shows_progress_then_stops_polling_and_links_to_the_result(admin_client, handle):
    handle(lambda run: Outcome(url="/result/"))
    live = f"/jobs/{enqueue('test').pk}/?live"
    Job.objects.update(done=1200, total=5000)
    assert '<progress value="1200" max="5000"' in admin_client.get(live).text
    assert "data-next" not in admin_client.get(live).text
    run_due("worker")
    assert 'data-next=""' in admin_client.get(live).text
    assert 'href="/result/"' in admin_client.get(live).text

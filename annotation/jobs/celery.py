"""The Celery app. Its one task takes no arguments, so no text ever reaches the broker."""

from typing import Any

from celery import Celery, signals
from django.conf import settings

from annotation.jobs.lanes import Lanes

WAKE = "goi.run_due_jobs"
REDIS_TIMEOUT_SECONDS = 5


def _broker() -> dict[str, Any]:
    if settings.REDIS_URL:
        timeouts = dict.fromkeys(["socket_timeout", "socket_connect_timeout"], REDIS_TIMEOUT_SECONDS)
        return {"broker_url": settings.REDIS_URL, "broker_transport_options": timeouts}
    messages = settings.DATA_DIR / "broker" / "messages"
    messages.mkdir(parents=True, exist_ok=True)
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport_options": {
            "data_folder_in": str(messages),
            "data_folder_out": str(messages),
            "control_folder": str(messages.parent / "control"),
            "polling_interval": 0.02,
        },
    }


app = Celery("goi", fixups=[])
app.conf.update(
    **_broker(),
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # Not Celery's usual name, which another application on the same Redis may be using.
    task_default_queue="goi",
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)


@signals.setup_logging.connect
def _keep_django_logging(**_: Any) -> None:
    """Having a receiver stops Celery from replacing the formatter that keeps text out of logs."""


def run_worker(worker_id: str) -> None:
    lanes = Lanes(worker_id)

    @app.task(name=WAKE)
    def run_due_jobs() -> None:
        lanes.run_awaited_jobs()

    lanes.start()
    app.worker_main(
        ["--quiet", "worker", "--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    )

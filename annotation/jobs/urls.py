from django.urls import path

from annotation.jobs import api, views

urlpatterns = [
    path("jobs/<int:job_id>/", views.job, name="job"),
    path("health/", views.health, name="health"),
    path("status/", views.site_status, name="status"),
    path("status/jobs/<int:job_id>/retry/", views.retry_job, name="retry_job"),
    path("api/jobs/<int:job_id>/", api.job, name="api_job"),
]

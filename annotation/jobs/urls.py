from django.urls import path

from annotation.jobs import api, views

urlpatterns = [
    path("jobs/<int:job_id>/", views.job, name="job"),
    path("api/jobs/<int:job_id>/", api.job, name="api_job"),
]

from django.urls import path

from annotation.auditlog import api, views

urlpatterns = [
    path("audit/", views.site_log, name="site_audit"),
    path("p/<slug:slug>/audit/", views.project_log, name="audit"),
    path("api/audit/", api.site_log, name="api_site_audit"),
    path("api/projects/<slug:slug>/audit/", api.project_log, name="api_audit"),
]

from django.urls import path

from annotation.exports import api, rewrite_views, views

urlpatterns = [
    path("p/<slug:slug>/export/", views.export, name="export"),
    path("api/projects/<slug:slug>/export/", api.export, name="api_export"),
    path("p/<slug:slug>/export/rewrites/", rewrite_views.report, name="rewriting_report"),
    path("p/<slug:slug>/export/rewrites/download/", rewrite_views.download, name="export_rewrites"),
    path("api/projects/<slug:slug>/export/rewrites/", rewrite_views.download_api, name="api_export_rewrites"),
]

from django.urls import path

from annotation.exports import api, views

urlpatterns = [
    path("p/<slug:slug>/export/", views.export, name="export"),
    path("api/projects/<slug:slug>/export/", api.export, name="api_export"),
]

from django.urls import path

from annotation.upgrades import api, views

urlpatterns = [
    path("p/<slug:slug>/upgrade/", views.upgrade, name="upgrade"),
    path("api/projects/<slug:slug>/upgrade/", api.upgrade, name="api_upgrade"),
]

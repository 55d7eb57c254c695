from django.urls import path

from annotation.browser import api, views

urlpatterns = [
    path("p/<slug:slug>/find/", views.mentions, name="mentions"),
    path("api/projects/<slug:slug>/find/", api.mentions, name="api_mentions"),
]

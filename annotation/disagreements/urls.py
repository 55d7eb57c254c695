from django.urls import path

from annotation.disagreements import api, views

urlpatterns = [
    path("p/<slug:slug>/agreement/<int:number>/disagreements/", views.disagreements, name="disagreements"),
    path("p/<slug:slug>/agreement/<int:number>/mentions/", views.round_mentions, name="round_mentions"),
    path(
        "api/projects/<slug:slug>/rounds/<int:number>/disagreements/",
        api.disagreements,
        name="api_disagreements",
    ),
]

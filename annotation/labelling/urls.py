from django.urls import path

from annotation.labelling import api, views

urlpatterns = [
    path("p/<slug:slug>/rounds/", views.rounds, name="rounds"),
    path("p/<slug:slug>/rounds/<int:number>/", views.round_page, name="round"),
    path("p/<slug:slug>/rounds/<int:number>/close/", views.close, name="close_round"),
    path("p/<slug:slug>/rounds/<int:number>/reassign/", views.reassign_work, name="reassign_round"),
    path(
        "api/projects/<slug:slug>/rounds/<int:number>/reassign/", api.reassign_work, name="api_reassign_round"
    ),
    path("api/projects/<slug:slug>/rounds/", api.rounds, name="api_rounds"),
    path(
        "api/projects/<slug:slug>/rounds/<int:number>/annotators/",
        api.annotators,
        name="api_round_annotators",
    ),
    path("api/projects/<slug:slug>/rounds/<int:number>/close/", api.close, name="api_close_round"),
]

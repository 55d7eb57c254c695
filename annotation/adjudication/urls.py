from django.urls import path

from annotation.adjudication import api, views

CASES = "api/projects/<slug:slug>/cases/"

urlpatterns = [
    path("p/<slug:slug>/adjudicate/", views.adjudicate, name="adjudicate"),
    path(CASES, api.queue, name="api_cases"),
    path(f"{CASES}<int:mention_id>/", api.case, name="api_case"),
    path(f"{CASES}<int:mention_id>/ruling/", api.ruling, name="api_ruling"),
    path(f"{CASES}<int:mention_id>/undo/", api.undo, name="api_undo_ruling"),
]

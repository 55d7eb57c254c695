from django.urls import path

from annotation.spans import api, views

urlpatterns = [
    path("p/<slug:slug>/spans/", views.first_document, name="spans"),
    path("p/<slug:slug>/spans/<int:document_id>/", views.editor, name="edit_spans"),
    path("p/<slug:slug>/spans/mentions/<int:mention_id>/", views.at_mention, name="edit_mention"),
    path("api/projects/<slug:slug>/documents/<int:document_id>/spans/", api.spans, name="api_spans"),
    path(
        "api/projects/<slug:slug>/mentions/<int:mention_id>/certainty/", api.certainty, name="api_certainty"
    ),
]

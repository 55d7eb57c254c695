from django.urls import path

from annotation.rewriting import api, views

PAGE = "p/<slug:slug>/rewrite/"
API = "api/projects/<slug:slug>/rewriting/"
SENTENCES = "api/projects/<slug:slug>/documents/<int:document_id>/sentences/"

urlpatterns = [
    path(PAGE, views.overview, name="rewriting"),
    path(f"{PAGE}next/", views.next_sentence, name="rewrite_next"),
    path(f"{PAGE}model/", views.model, name="rewriting_model"),
    path(f"{PAGE}<int:document_id>/", views.rewrite, name="rewrite"),
    path(API, api.documents, name="api_rewriting"),
    path(f"{API}next/", api.next_sentence, name="api_rewrite_next"),
    path(f"{API}model/", api.model, name="api_rewriting_model"),
    path(SENTENCES, api.sentences, name="api_sentences"),
    path(f"{SENTENCES}check/", api.check, name="api_check_rewrite"),
    path(f"{SENTENCES}revisions/", api.revise, name="api_revise_sentence"),
    path(f"{SENTENCES}merge/", api.merge, name="api_merge_sentences"),
    path(f"{SENTENCES}split/", api.split, name="api_split_sentence"),
]

from django.urls import path

from annotation.corpus import concepts_api

urlpatterns = [
    path("api/projects/<slug:slug>/concepts/", concepts_api.search, name="api_search"),
    path("api/projects/<slug:slug>/concepts/related/", concepts_api.related, name="api_related"),
]

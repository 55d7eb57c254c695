from django.urls import path

from annotation.vocabularies import api, views

urlpatterns = [
    path("vocabularies/", views.vocabularies, name="vocabularies"),
    path("vocabularies/<int:edition_id>/", views.edition, name="edition"),
    path("api/vocabularies/", api.vocabularies, name="api_vocabularies"),
]

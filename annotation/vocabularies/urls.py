from django.urls import path

from annotation.vocabularies import api, views

urlpatterns = [
    path("vocabularies/", views.vocabularies, name="vocabularies"),
    path("vocabularies/<int:edition_id>/", views.edition, name="edition"),
    path("api/vocabularies/", api.vocabularies, name="api_vocabularies"),
    path("vocabularies/<int:edition_id>/icd10-titles/", views.icd10_titles, name="icd10_titles"),
    path("api/vocabularies/<int:edition_id>/icd10-titles/", api.icd10_titles, name="api_icd10_titles"),
]

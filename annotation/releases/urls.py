from django.urls import path

from annotation.releases import api, views

_PAGES = "p/<slug:slug>/export/releases/"
_API = "api/projects/<slug:slug>/releases/"

urlpatterns = [
    path(_PAGES, views.releases, name="releases"),
    path(f"{_PAGES}<int:release_id>/", views.release_card, name="release_card"),
    path(f"{_PAGES}<int:release_id>/download/", views.download_release, name="download_release"),
    path(_API, api.releases, name="api_releases"),
    path(f"{_API}<int:release_id>/download/", api.download_release, name="api_download_release"),
]

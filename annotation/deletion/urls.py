from django.urls import path

from annotation.deletion import api, views

_PAGES = "p/<slug:slug>/"
_API = "api/projects/<slug:slug>/"

urlpatterns = [
    path(f"{_PAGES}delete/", views.delete_project, name="delete_project"),
    path(f"{_PAGES}documents/<int:document_id>/delete/", views.delete_document, name="delete_document"),
    path(f"{_PAGES}export/releases/<int:release_id>/delete/", views.delete_release, name="delete_release"),
    path(f"{_API}delete/", api.delete_project, name="api_delete_project"),
    path(f"{_API}documents/<int:document_id>/delete/", api.delete_document, name="api_delete_document"),
    path(f"{_API}releases/<int:release_id>/delete/", api.delete_release, name="api_delete_release"),
]

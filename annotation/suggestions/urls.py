from django.urls import path

from annotation.suggestions import api, views

_PROJECT_LISTS = "p/<slug:slug>/model/dictionaries/"
_SHARED_LISTS = "vocabularies/<int:edition_id>/dictionaries/"
_API = "api/projects/<slug:slug>/"

urlpatterns = [
    path("p/<slug:slug>/model/", views.model, name="model"),
    path(_PROJECT_LISTS, views.project_term_lists, name="project_term_lists"),
    path(
        f"{_PROJECT_LISTS}<int:list_id>/remove/",
        views.remove_project_term_list,
        name="remove_project_term_list",
    ),
    path(_SHARED_LISTS, views.term_lists, name="term_lists"),
    path(f"{_SHARED_LISTS}<int:list_id>/remove/", views.remove_term_list, name="remove_term_list"),
    path(f"{_API}link/", api.link, name="api_link"),
    path(f"{_API}model/", api.model, name="api_model"),
    path(f"{_API}dictionaries/", api.project_term_lists, name="api_project_term_lists"),
    path(f"{_API}dictionaries/<int:list_id>/", api.project_term_list, name="api_project_term_list"),
    path(f"api/{_SHARED_LISTS}", api.term_lists, name="api_term_lists"),
    path(f"api/{_SHARED_LISTS}<int:list_id>/", api.term_list, name="api_term_list"),
]

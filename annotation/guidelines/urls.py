from django.urls import path

from annotation.guidelines import api, views

PAGE = "p/<slug:slug>/guideline/"
API = "api/projects/<slug:slug>/guideline/"

urlpatterns = [
    path(PAGE, views.guideline, name="guideline"),
    path(f"{PAGE}starter/", views.starter, name="guideline_starter"),
    path(f"{PAGE}versions/", views.versions, name="guideline_versions"),
    path(f"{PAGE}versions/<int:version_number>/", views.guideline, name="guideline_version"),
    path(f"{PAGE}versions/<int:version_number>/changes/", views.changes, name="guideline_changes"),
    path(f"{PAGE}rules/new/", views.editor, name="new_rule"),
    path(f"{PAGE}rules/<int:rule_number>/", views.editor, name="edit_rule"),
    path(API, api.guideline, name="api_guideline"),
    path(f"{API}rules/", api.create, name="api_rules"),
    path(f"{API}rules/<int:rule_number>/", api.update, name="api_rule"),
    path(f"{API}rules/<int:rule_number>/retire/", api.retire, name="api_retire_rule"),
]

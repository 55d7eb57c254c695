from django.urls import path

from annotation.workflows import home, import_views, rule_api, rule_views

urlpatterns = [
    path("p/<slug:slug>/", home.project_page, name="project"),
    path("p/<slug:slug>/documents/import/", import_views.documents_page, name="import_documents"),
    path("p/<slug:slug>/rounds/import/", import_views.labels_page, name="import_labels"),
    path(
        "api/projects/<slug:slug>/imports/documents/", import_views.documents_api, name="api_import_documents"
    ),
    path("api/projects/<slug:slug>/imports/labels/", import_views.labels_api, name="api_import_labels"),
    path("p/<slug:slug>/guideline/draft/<int:number>/", rule_views.draft, name="draft_rule"),
    path(
        "p/<slug:slug>/guideline/versions/<int:version_number>/impact/", rule_views.impact, name="rule_impact"
    ),
    path("api/projects/<slug:slug>/guideline/reach/", rule_api.reach, name="api_rule_reach"),
]

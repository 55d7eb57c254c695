from django.urls import path

from annotation.workbench import api, views

WORK = "api/projects/<slug:slug>/rounds/<int:number>/work/"

urlpatterns = [
    path("p/<slug:slug>/work/", views.work, name="work"),
    path("p/<slug:slug>/work/rules/", views.rules, name="work_rules"),
    path("p/<slug:slug>/work/<int:number>/", views.workbench, name="workbench"),
    path("api/projects/<slug:slug>/assignments/<int:assignment_id>/labels/", api.label, name="api_label"),
    path(WORK, api.documents, name="api_work"),
    path(f"{WORK}<int:document_id>/", api.document, name="api_work_document"),
    path(f"{WORK}<int:document_id>/advice/", api.advice, name="api_work_advice"),
    path(f"{WORK}<int:document_id>/submit/", api.submit, name="api_work_submit"),
]

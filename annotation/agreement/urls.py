from django.urls import path

from annotation.agreement import api, views

urlpatterns = [
    path("p/<slug:slug>/agreement/", views.dashboard, name="dashboard"),
    path("p/<slug:slug>/agreement/<int:number>/", views.dashboard, name="round_dashboard"),
    path("api/projects/<slug:slug>/rounds/<int:number>/agreement/", api.agreement, name="api_agreement"),
]

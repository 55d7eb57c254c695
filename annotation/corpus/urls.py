from django.urls import path

from annotation.corpus import api, concepts_api, member_views, views

urlpatterns = [
    path("", views.home, name="home"),
    path("projects/new/", views.create_project, name="create_project"),
    path("invitation/<str:secret>/", member_views.invitation, name="invitation"),
    path("p/<slug:slug>/people/", member_views.people, name="members"),
    path("p/<slug:slug>/people/<int:user_id>/", member_views.change_member, name="change_member"),
    path(
        "p/<slug:slug>/people/invitations/<int:invitation_id>/revoke/",
        member_views.revoke_invitation,
        name="revoke_invitation",
    ),
    path("p/<slug:slug>/documents/", views.documents, name="documents"),
    path("p/<slug:slug>/documents/<int:document_id>/", views.document, name="document"),
    path("api/projects/", api.projects, name="api_projects"),
    path("api/projects/<slug:slug>/members/", api.member_list, name="api_members"),
    path("api/projects/<slug:slug>/members/<int:user_id>/", api.member_detail, name="api_member"),
    path("api/projects/<slug:slug>/invitations/", api.invitations, name="api_invitations"),
    path(
        "api/projects/<slug:slug>/invitations/<int:invitation_id>/",
        api.invitation_detail,
        name="api_invitation",
    ),
    path("api/projects/<slug:slug>/documents/", api.documents, name="api_documents"),
    path("api/projects/<slug:slug>/documents/<int:document_id>/", api.document, name="api_document"),
    path("api/projects/<slug:slug>/concepts/", concepts_api.search, name="api_search"),
    path("api/projects/<slug:slug>/concepts/related/", concepts_api.related, name="api_related"),
]

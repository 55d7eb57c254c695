"""Who may enter a project. Pages and the API both come through `member_of`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.db.models import BigIntegerField, QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase

from annotation.accounts.access import user_of
from annotation.accounts.models import User
from annotation.common.errors import Forbidden, Refusal
from annotation.corpus.models import Member, Project, Role

Response = TypeVar("Response", bound=HttpResponseBase)


def projects_of(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_superuser else Project.objects.filter(members__user=user)


def projects_with_roles(user: User) -> list[Member]:
    """The user's place in each project they can enter, newest project first."""
    roles = dict(user.memberships.values_list("project", "role"))
    return [
        Member(project=project, user=user, role=Role.ADMIN if user.is_superuser else roles[project.pk])
        for project in projects_of(user).select_related("edition__vocabulary").order_by("-id")
        if user.is_superuser or project.pk in roles
    ]


def member_of(user: User, slug: str, role: Role = Role.ANNOTATOR) -> Member:
    """The user's place in the project. Outsiders get 404, so they cannot tell that it exists."""
    try:
        if user.is_superuser:
            member = Member(project=Project.objects.get(slug=slug), role=Role.ADMIN)
        else:
            member = Member.objects.select_related("project").get(project__slug=slug, user=user)
    except (Project.DoesNotExist, Member.DoesNotExist):
        raise Http404 from None
    member.user = user
    if not member.has_role(role):
        raise Forbidden("Your role in this project does not allow this.")
    return member


def project_view(role: Role) -> Callable[[Callable[..., Response]], Callable[..., Response]]:
    """Hand a page or endpoint the `Member` in place of the URL's `slug`."""

    def decorate(view: Callable[..., Response]) -> Callable[..., Response]:
        @wraps(view)
        def checked(request: HttpRequest, slug: str, **kwargs: Any) -> Response:
            member = member_of(user_of(request), slug, role)
            if any(
                isinstance(value, int) and value > BigIntegerField.MAX_BIGINT for value in kwargs.values()
            ):
                raise Http404
            # The base template draws the project's navigation from it.
            request.member = member  # type: ignore[attr-defined]
            return view(request, member, **kwargs)

        return checked

    return decorate


def project_named(slug: str) -> Project:
    """For commands and jobs, which act with the server's own authority."""
    try:
        return Project.objects.get(slug=slug)
    except Project.DoesNotExist:
        raise Refusal("There is no project named {slug}.", slug=slug) from None

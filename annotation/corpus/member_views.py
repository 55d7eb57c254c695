"""The People page, and the page that an invitation opens."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.accounts.access import user_of
from annotation.accounts.forms import NewAccountForm
from annotation.accounts.people import start_session
from annotation.accounts.views import dead_link
from annotation.common.addresses import link_to_share
from annotation.common.errors import Refusal, explain
from annotation.common.forms import refusals_shown_on
from annotation.corpus import members
from annotation.corpus.access import project_view
from annotation.corpus.forms import InvitationForm, RoleForm
from annotation.corpus.models import Member, Role


@project_view(Role.ADMIN)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = InvitationForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {}
    # Answered here rather than after a redirect, so that the link is never stored to be shown later.
    if form.is_valid():
        invitation, path = members.invite(project=project, actor=member.user, **form.cleaned_data)
        context = {"invitation": invitation, "secret": link_to_share(request, path)}
        form = InvitationForm(initial={"role": invitation.role})
    context |= {
        "project": project,
        "form": form,
        "roles": Role.choices,
        "members": members.members_of(project),
        "invitations": members.pending_invitations().filter(project=project),
        "is_loopback": request.get_host().startswith(("127.0.0.1", "localhost", "[::1]")),
    }
    return render(request, "corpus/members.html", context)


@require_POST
@project_view(Role.ADMIN)
def change_member(request: HttpRequest, member: Member, user_id: int) -> HttpResponse:
    other = get_object_or_404(member.project.members, user=user_id)
    form = RoleForm(request.POST)
    try:
        if "remove" in request.POST:
            members.remove_member(member=other, actor=member.user)
            messages.success(request, _("%(name)s is removed. Their labels are kept.") % {"name": other.user})
        elif form.is_valid():
            members.change_role(member=other, role=form.cleaned_data["role"], actor=member.user)
            change = {"name": other.user, "role": other.get_role_display()}
            messages.success(request, _("The role of %(name)s is now: %(role)s") % change)
    except Refusal as refusal:
        messages.error(request, explain(refusal))
    if member.user.is_superuser or member.project.members.filter(user=member.user, role=Role.ADMIN).exists():
        return redirect("members", member.project.slug)
    return redirect("home")


@require_POST
@project_view(Role.ADMIN)
def revoke_invitation(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(member.project.invitations, pk=invitation_id)
    members.revoke_invitation(invitation=invitation, actor=member.user)
    messages.success(request, _("The invitation is revoked."))
    return redirect("members", member.project.slug)


@login_not_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        invitation = members.usable_invitation(secret)
    except Refusal as refusal:
        return dead_link(request, refusal)
    form = None
    if not request.user.is_authenticated:
        form = NewAccountForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            with refusals_shown_on(form):
                member = members.join_with_new_account(secret=secret, **form.account)
                start_session(request, member.user, means="invitation")
                return redirect("project", invitation.project.slug)
    elif request.method == "POST":
        members.accept_invitation(secret=secret, user=user_of(request))
        return redirect("project", invitation.project.slug)
    return render(request, "corpus/invitation.html", {"invitation": invitation, "form": form})

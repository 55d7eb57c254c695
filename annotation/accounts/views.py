from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.accounts import links, people
from annotation.accounts.access import require_site_admin, user_of
from annotation.accounts.forms import (
    ChangePasswordForm,
    NameForm,
    NewAccountForm,
    NewPasswordForm,
    SignInForm,
    TokenForm,
)
from annotation.accounts.models import SignInLink
from annotation.accounts.tokens import create_token, revoke_token
from annotation.common.addresses import link_to_share
from annotation.common.errors import Refusal, explain
from annotation.common.forms import refusals_shown_on


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        people.start_session(self.request, form.get_user(), means="password")
        return redirect(self.get_success_url())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            needs_first_admin=not people.accounts().exists(), has_oidc=bool(settings.OIDC_ISSUER), **kwargs
        )


def dead_link(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"reason": explain(refusal)}, status=410)


@login_not_required
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening a link only shows a form, so a chat program's preview cannot use it up."""
    try:
        link = links.usable_link(secret)
    except Refusal as refusal:
        return dead_link(request, refusal)
    data = request.POST if request.method == "POST" else None
    form: NewPasswordForm | None = None
    user = None
    if link.purpose == SignInLink.Purpose.FIRST_ADMIN:
        form = NewAccountForm(data)
        if form.is_valid():
            with refusals_shown_on(form):
                user = links.create_first_admin(secret=secret, **form.account)
    elif link.purpose == SignInLink.Purpose.RESET_PASSWORD:
        form = NewPasswordForm(data, user=link.user)
        if form.is_valid():
            with refusals_shown_on(form):
                user = links.reset_password(secret=secret, password=form.cleaned_data["password"])
    elif data is not None:
        user = link.user
    if user is None:
        return render(request, "accounts/link.html", {"link": link, "form": form})
    people.start_session(request, user, means=link.purpose)
    return redirect("home")


def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    sent = {request.POST.get("action"): request.POST}
    name_form = NameForm(sent.get("rename"), initial={"name": user.name})
    password_form = ChangePasswordForm(sent.get("password"), user=user)
    token_form = TokenForm(sent.get("token"))
    secret = None
    if name_form.is_valid():
        people.rename(user=user, name=name_form.cleaned_data["name"])
        messages.success(request, _("Your display name is saved."))
        return redirect("account")
    if password_form.is_valid():
        people.set_password(user=user, password=password_form.cleaned_data["password"])
        update_session_auth_hash(request, user)
        messages.success(request, _("Your password is changed, and your other browsers are signed out."))
        return redirect("account")
    if token_form.is_valid():
        secret = create_token(user=user, name=token_form.cleaned_data["purpose"])
        token_form = TokenForm()
    context = {
        "name_form": name_form,
        "password_form": password_form,
        "token_form": token_form,
        "secret": secret,
        "has_oidc": bool(settings.OIDC_ISSUER),
        "tokens": user.api_tokens.order_by("id"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_own_token(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(token=get_object_or_404(user_of(request).api_tokens, pk=token_id))
    messages.success(request, _("The token is revoked."))
    return redirect("account")


def users(request: HttpRequest) -> HttpResponse:
    actor = require_site_admin(request)
    context: dict[str, Any] = {"accounts": people.accounts().order_by("-is_active", "username")}
    # Answered here rather than after a redirect, so that the link is never stored to be shown later.
    if request.method == "POST":
        user = get_object_or_404(people.accounts(), username=request.POST.get("reset"))
        path = links.create_reset_link(user=user, actor=actor)
        context |= {"reset_user": user, "secret": link_to_share(request, path)}
    return render(request, "accounts/users.html", context)


@require_POST
def change_user(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = require_site_admin(request)
    user = get_object_or_404(people.accounts(), pk=user_id)
    action = request.POST.get("action")
    try:
        if action in ("deactivate", "reactivate"):
            people.set_active(user=user, active=action == "reactivate", actor=actor)
        elif action in ("grant", "withdraw"):
            people.set_site_admin(user=user, site_admin=action == "grant", actor=actor)
        else:
            raise Http404
    except Refusal as refusal:
        messages.error(request, explain(refusal))
        return redirect("users")
    messages.success(request, _("The account of %(name)s is updated.") % {"name": user})
    return redirect("home" if user == actor else "users")

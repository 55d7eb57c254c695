"""Pages lead here by a link, never a form: the policy's `form-action` forbids a form's redirect elsewhere."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from annotation.accounts import identities
from annotation.accounts.access import user_of
from annotation.accounts.people import start_session


@login_not_required
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    from annotation.accounts.oidc import send_to_provider

    # Only on request: someone who signs in over a colleague's forgotten session must not get that account.
    request.session["oidc_connecting"] = "connect" in request.GET and request.user.is_authenticated
    return send_to_provider(request)


@login_not_required
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    from annotation.accounts.oidc import verified_claims

    claims = verified_claims(request)
    identity = {"issuer": claims["iss"], "subject": claims["sub"]}
    if request.session.pop("oidc_connecting", False) and request.user.is_authenticated:
        identities.connect(user=user_of(request), **identity)
        messages.success(request, _("You can now sign in through your organisation."))
        return redirect("account")
    username, name = (str(claims.get(claim) or "") for claim in ("preferred_username", "name"))
    user = identities.account_for(**identity, username=username, name=name)
    destination = request.session.pop("oidc_login_next", None)
    start_session(request, user, means="oidc")
    return redirect(destination or "home")

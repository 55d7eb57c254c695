import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views import defaults

from annotation.common.outages import outage_behind


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("This form has expired. Go back, reload the page and send it again.")
    return render(request, "refusal.html", {"reason": message}, status=403)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, whether a view or a middleware raised it."""
    outage = outage_behind(sys.exception())
    if outage is None:
        return defaults.server_error(request)
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": outage.reason}, status=outage.status)
    # Without the request, as showing who is signed in needs the database.
    context = {"reason": outage.reason, "LANGUAGE_CODE": get_language()}
    return HttpResponse(render_to_string("refusal.html", context), status=outage.status)

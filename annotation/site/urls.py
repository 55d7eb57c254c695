from importlib.util import find_spec

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularJSONAPIView

handler500 = "annotation.common.views.server_error"

urlpatterns = [
    path("language/", login_not_required(set_language), name="set_language"),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    *(
        path("", include(f"annotation.{app}.urls"))
        for app in settings.GOI_APPS
        if app != "site" and find_spec(f"annotation.{app}.urls")
    ),
]

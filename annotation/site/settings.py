"""Safe defaults for one machine. Environment variables change them; docs/operations.md lists those."""

from datetime import timedelta
from pathlib import Path

import environ

from annotation.site.data_dir import data_dir, stored_secret_key
from annotation.site.public_url import origin_and_host

env = environ.Env()
ROOT = Path(__file__).resolve().parents[2]

DATA_DIR = data_dir()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = False
SECRET_KEY = env.str("GOI_SECRET_KEY", "") or stored_secret_key(DATA_DIR)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *env.list("GOI_ALLOWED_HOSTS", default=[])]

PUBLIC_URL = env.str("GOI_PUBLIC_URL", "")
if PUBLIC_URL:
    PUBLIC_URL, _public_host = origin_and_host(PUBLIC_URL)
    ALLOWED_HOSTS.append(_public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    # Health checks come from beside the server, not through the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # W021 asks for HSTS preloading, which consents to listing a hospital's host name in every browser.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

GOI_APPS = [
    "common",
    "accounts",
    "jobs",
    "vocabularies",
    "corpus",
    "labelling",
    "guidelines",
    "adjudication",
    "suggestions",
    "spans",
    "agreement",
    "disagreements",
    "termmap",
    "rewriting",
    "exports",
    "releases",
    "workflows",
    "upgrades",
    "browser",
    "auditlog",
    "deletion",
    "workbench",
    "demo",
    "backups",
    "site",
]
INSTALLED_APPS = [
    *(f"annotation.{app}" for app in GOI_APPS),
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotation.common.middleware.PrivateResponseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotation.common.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "annotation.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
            ],
        },
    }
]
FORM_RENDERER = "annotation.common.forms.Renderer"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "goi.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # FULL syncs each commit to disk. IMMEDIATE makes writers queue instead of failing midway.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        },
    }
}
if env.str("DATABASE_URL", ""):
    DATABASES["default"] = {
        **env.db_url("DATABASE_URL"),
        "CONN_MAX_AGE": None,
        # A connection that a restart of PostgreSQL has cut is replaced instead of failing a request.
        "CONN_HEALTH_CHECKS": True,
    }
REDIS_URL = env.str("REDIS_URL", "")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
OIDC_ISSUER = env.str("GOI_OIDC_ISSUER", "")
if OIDC_ISSUER:
    OIDC_RP_CLIENT_ID = env.str("GOI_OIDC_CLIENT_ID")
    OIDC_RP_CLIENT_SECRET = env.str("GOI_OIDC_CLIENT_SECRET")
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign_in"
# Cookies ignore the port, so Django's usual names would collide with other tools on this host.
SESSION_COOKIE_NAME = "goi_session"
CSRF_COOKIE_NAME = "goi_csrf"
LANGUAGE_COOKIE_NAME = "goi_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
CSRF_FAILURE_VIEW = "annotation.common.views.csrf_failure"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
# A ward shares one address, so one person's typing must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
# `next` can be an invitation link, which a failed attempt must not store.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "next"]
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"

LANGUAGE_CODE = "ja"
LANGUAGES = [("ja", "日本語"), ("en", "English")]
LOCALE_PATHS = [ROOT / "normalizers" / "locale"]
TIME_ZONE = env.str("GOI_TIME_ZONE", "Asia/Tokyo")

STATIC_URL = "/static/"
# Served straight from the apps, so there is no collect step to forget.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["annotation.common.api.JsonRenderer"],
    "DEFAULT_PAGINATION_CLASS": "annotation.common.api.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.common.api.handle_exception",
    # `format` names an export's file format, not the response's.
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Goi",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "annotation.common.logs.TextFreeFormatter",
            "fmt": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Warnings about refused requests would print their paths, and a path can be a sign-in link.
    "loggers": {name: {"handlers": [], "level": "ERROR"} for name in ("django", "axes")},
}

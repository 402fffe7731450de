"""Django's settings. A site sets them only in the environment: see docs/reference/commands.md."""

import re
import sys
import tempfile
from datetime import timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
import drf_spectacular_sidecar
import environ  # type: ignore[import-untyped]
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from reviewapp.accounts.configuration import read_idle_time, read_provider, read_second_step_rule
from reviewapp.common.home import private_folder, stored_secret_key
from reviewapp.common.logs import without_addresses
from reviewapp.common.services import file_storage, verified_broker

django_stubs_ext.monkeypatch()  # lets annotations subscript Django's generic classes

env = environ.Env()
PACKAGE = Path(__file__).parent

EARMARK_HOME = private_folder(
    Path(env.str("EARMARK_HOME", "") or platformdirs.user_data_dir("earmark"))
)
EARMARK_HOST = env.str("EARMARK_HOST", "127.0.0.1")
_port = env.str("EARMARK_PORT", "8000")
if not (_port.isdecimal() and 0 < int(_port) < 65536):
    raise ImproperlyConfigured("EARMARK_PORT must be a number from 1 to 65535")
EARMARK_PORT = int(_port)
_url = urlsplit(env.str("EARMARK_URL", "") or f"http://127.0.0.1:{EARMARK_PORT}")
if _url.scheme not in ("http", "https") or not _url.hostname:
    raise ImproperlyConfigured("EARMARK_URL must be an address such as https://earmark.example.org")
EARMARK_URL = f"{_url.scheme}://{_url.netloc}"
try:
    EARMARK_WEBHOOK_NETWORKS = [
        ip_network(network.strip()) for network in env.list("EARMARK_WEBHOOK_NETWORKS", default=[])
    ]
except ValueError:
    raise ImproperlyConfigured("EARMARK_WEBHOOK_NETWORKS must be such as 10.2.0.0/16,::1") from None

EARMARK_TRUSTED_PROXY = env.str("EARMARK_TRUSTED_PROXY", "")
try:
    if EARMARK_TRUSTED_PROXY not in ("", "*"):
        EARMARK_TRUSTED_PROXY = str(ip_address(EARMARK_TRUSTED_PROXY))
except ValueError:
    raise ImproperlyConfigured("EARMARK_TRUSTED_PROXY must be one IP address, or *") from None
_s3_url = env.str("EARMARK_S3_URL", "")
if _s3_url and not env.str("EARMARK_SECRET_KEY", ""):  # or each data folder would make its own
    raise ImproperlyConfigured("with EARMARK_S3_URL, give every process one EARMARK_SECRET_KEY")

DEBUG = False
SECRET_KEY = env.str("EARMARK_SECRET_KEY", "") or stored_secret_key(EARMARK_HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _url.hostname]
CSRF_TRUSTED_ORIGINS = [EARMARK_URL]
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = _url.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 3600  # sent only over TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_AGE = 12 * 3600
APPEND_SLASH = False  # the API never redirects

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "axes",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "reviewapp.accounts",
    "reviewapp.jobs",
    "reviewapp.registry",
    "reviewapp.conversations",
    "reviewapp.checks",
    "reviewapp.review",
    "reviewapp.audits",
    "reviewapp.learning",
    "reviewapp.dashboards",
    "reviewapp.webhooks",
    "reviewapp.retention",
    "reviewapp.operations",
    "reviewapp.serving",
]
MIDDLEWARE = [
    "reviewapp.common.middleware.protect_patient_data",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reviewapp.common.logs.log_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "reviewapp.accounts.sessions.watch_activity",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "reviewapp.common.middleware.RefuseUnstorableAddresses",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "reviewapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": EARMARK_HOME / "earmark.sqlite3",
}
if _database_url := env.str("DATABASE_URL", ""):
    if urlsplit(_database_url).scheme not in ("postgres", "postgresql", "sqlite"):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://")
    _database = env.db("DATABASE_URL")
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A transaction that begins by reading would fail, not wait, when it came to write.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON;",
    }
else:  # a server that has vanished would otherwise be waited for for many minutes
    _timeouts = {"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 60_000}
    _database["OPTIONS"] = _timeouts | _database.get("OPTIONS", {})
DATABASES = {"default": {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True} | _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = verified_broker(
    env.str("CELERY_BROKER_URL", "") or f"sqla+sqlite:///{EARMARK_HOME / 'broker.sqlite3'}"
)
HAS_EMBEDDED_BROKER = CELERY_BROKER_URL.startswith("sqla+")

STORAGES = {
    "default": file_storage(_s3_url),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = EARMARK_HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
# The system's temporary folder is shared, and is often memory: no place for 2 GB of patient audio.
FILE_UPLOAD_TEMP_DIR = tempfile.tempdir = str(private_folder(EARMARK_HOME / "tmp"))
DATA_UPLOAD_MAX_NUMBER_FILES = 4

STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static", Path(drf_spectacular_sidecar.__file__).with_name("static")]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0  # file names stay the same across upgrades

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "conversation-list"
EARMARK_IDLE_TIME = read_idle_time()
EARMARK_REQUIRE_SECOND_STEP = read_second_step_rule()
EARMARK_OIDC = read_provider()
OTP_TOTP_ISSUER = "Earmark"

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AXES_HANDLER = "reviewapp.accounts.lockout.Handler"
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "reviewapp.accounts.lockout.hidden_name"
AXES_LOCKOUT_CALLABLE = "reviewapp.accounts.lockout.refuse"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True  # we keep our own
# It stores a failed form's other fields.
AXES_SENSITIVE_PARAMETERS = ["username", "login", "password1", "password2", "code"]

USE_I18N = False
TIME_ZONE = env.str("EARMARK_TIME_ZONE", "") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (LookupError, OSError, ValueError):
    raise ImproperlyConfigured("EARMARK_TIME_ZONE must be a zone such as Europe/London") from None

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "reviewapp.accounts.tokens.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["reviewapp.accounts.permissions.IsTheIntendedUser"],
    "DEFAULT_PARSER_CLASSES": ["reviewapp.common.api.StorableJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "reviewapp.common.api.IgnoreAcceptHeader",
    "DEFAULT_PAGINATION_CLASS": "reviewapp.common.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "reviewapp.common.openapi.RouteSchema",
    "EXCEPTION_HANDLER": "reviewapp.common.errors.answer_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Earmark",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,  # an edit needs both its text and its version
    "OAS_VERSION": "3.1.0",
    "TAGS": [{"name": name} for name in ("conversations", "segments", "webhooks")],  # listed first
    "WEBHOOKS": ["reviewapp.webhooks.serializers.MESSAGE"],
    "POSTPROCESSING_HOOKS": ["reviewapp.common.openapi.describe_refusals"],
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}

EARMARK_LOG_FORWARD = env.str("EARMARK_LOG_FORWARD", "")
_receiver = re.fullmatch(r"(?:tls|tcp)://[^/@\s]+:(\d{1,5})", EARMARK_LOG_FORWARD)
if EARMARK_LOG_FORWARD and not (_receiver and 0 < int(_receiver[1]) < 65536):
    raise ImproperlyConfigured("EARMARK_LOG_FORWARD must be such as tls://siem.example.org:6514")
EARMARK_LOG_FORWARD_CA = env.str("EARMARK_LOG_FORWARD_CA", "")
EARMARK_LOG_FORWARD_CERT = env.str("EARMARK_LOG_FORWARD_CERT", "")

EARMARK_METRICS_TOKEN = env.str("EARMARK_METRICS_TOKEN", "")

_log_format = env.str("EARMARK_LOG_FORMAT", "") or ("text" if sys.stderr.isatty() else "json")
if _log_format not in ("text", "json"):
    raise ImproperlyConfigured("EARMARK_LOG_FORMAT must be text or json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"class": "reviewapp.common.logs.JsonFormatter"},
        "text": {
            "class": "reviewapp.common.logs.PrivateFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
    },
    "filters": {"private": {"()": lambda: without_addresses}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": _log_format,
            "filters": ["private"],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},  # the access log has its news
        "django": {"handlers": [], "level": "ERROR"},  # its warnings quote what clients sent
        "reviewapp": {"level": "INFO"},
        # A line for every saved word or queued job would bury all else on a terminal.
        "reviewapp.requests": {"level": "INFO" if _log_format == "json" else "WARNING"},
        "reviewapp.jobs.queueing": {"level": "INFO" if _log_format == "json" else "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}

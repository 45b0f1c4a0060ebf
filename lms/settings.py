"""Settings come from the environment. With none set, everything lives in LINGAUGE_HOME."""

from ipaddress import ip_network
from pathlib import Path

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from lms.admin_theme import UNFOLD  # noqa: F401
from lms.api.settings import API_REQUESTS_PER_MINUTE, REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from lms.home import home_folder, private_file, stored_secret_key

django_stubs_ext.monkeypatch()  # Lets annotations subscript Django's classes.
env = environ.Env()

BASE_DIR = Path(__file__).resolve().parent.parent
LINGAUGE_HOME = home_folder()

DEBUG = env.bool("LINGAUGE_DEBUG", default=False)
SECRET_KEY_IS_GENERATED = not env.str("SECRET_KEY", default="")
SECRET_KEY = stored_secret_key(LINGAUGE_HOME) if SECRET_KEY_IS_GENERATED else env.str("SECRET_KEY")
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*LOOPBACK_HOSTS, *map(str.strip, env.list("ALLOWED_HOSTS", default=[]))]
# For each signed-in person, in each web process. 0 allows any number.
_rate = env.str("LINGAUGE_PAGE_RATE", default="") or "600"
if not _rate.isdecimal():
    raise ImproperlyConfigured("LINGAUGE_PAGE_RATE is a number of changes a minute, or 0 for any.")
POSTS_PER_MINUTE = int(_rate)

# `lms.https` relaxes these for a browser that comes through no proxy.
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
# Believed from anyone: a forger changes only how their own request is answered.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SECURE_HSTS_SECONDS = 30 * 24 * 3600
SILENCED_SYSTEM_CHECKS = [
    "security.W008",  # `lms.https` redirects. SECURE_SSL_REDIRECT would catch loopback too.
    "security.W005",  # HSTS for subdomains and preloading bind hosts that are not ours to bind.
    "security.W021",
]
# Whose X-Forwarded-For is believed. The name and its "*" are gunicorn's.
_proxies = env.str("FORWARDED_ALLOW_IPS", default="").replace("*", "0.0.0.0/0,::/0")
try:
    PROXIES = [ip_network(each) for each in f"127.0.0.1,::1,{_proxies}".replace(",", " ").split()]
except ValueError as error:
    raise ImproperlyConfigured(f"FORWARDED_ALLOW_IPS: {error}.") from None

if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_file(LINGAUGE_HOME / "lingauge.sqlite3"),
        }
    }
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # Writers queue for the lock at BEGIN. Otherwise one that has already read fails at once.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",  # Erased text is gone.
    }
elif "postgres" in DATABASES["default"]["ENGINE"]:
    # A server that has vanished must not hold a request for minutes. The URL may say otherwise.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 3,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 20_000,
    } | DATABASES["default"].get("OPTIONS", {})
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = (
    env.str("CELERY_BROKER_URL", default="")
    or f"sqla+sqlite:///{private_file(LINGAUGE_HOME / 'broker.sqlite3')}"
)

INSTALLED_APPS = [
    "lms",
    "lms.lti",
    "comprehension",
    "essays",
    "sample",
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # lms/urls.py loads it: commands need not.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "lms.health.probes.answer_probes",
    "lms.https.require_https_behind_proxies",
    "django.middleware.security.SecurityMiddleware",
    "lms.static_files.StaticFiles",
    "lms.api.middleware.errors_as_json",
    "lms.lti.launching.cookies.keep_frames_apart",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "lms.lti.launching.visits.watch_over_visits",
    "lms.request_limits.RequestLimits",
    "lms.signing_in.provisional.ask_for_own_password",
    "lms.middleware.refuse_nul_in_paths",
    "lms.middleware.use_the_courses_time_zone",
    "lms.archives.ArchivesAreReadOnly",
    "lms.lti.linking.detours.keep_the_way_back",
]
ROOT_URLCONF = "lms.urls"
WSGI_APPLICATION = "lms.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],  # In a wheel they are the lms app's own.
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "lms.lti.launching.visits.for_templates",
            ]
        },
    }
]

SESSION_ENGINE = "lms.sessions"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
TIME_ZONE = env.str("TIME_ZONE", default="UTC")
USE_I18N = False
FORMAT_MODULE_PATH = "lms.formats"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Serves from the packages, so there is no collectstatic step.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {"()": "logging.Formatter" if DEBUG else "lms.logs.DiscreetFormatter"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},
        "language": {"level": "INFO"},
    },
}

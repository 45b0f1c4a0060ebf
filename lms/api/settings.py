"""The settings of Django REST framework and of the OpenAPI schema."""

import environ
from django.core.exceptions import ImproperlyConfigured

# For each key. 300 learners who each submit every five seconds make 3,600.
_rate = environ.Env().str("LINGAUGE_API_RATE", default="") or "30000"
if not _rate.isdecimal():
    raise ImproperlyConfigured("LINGAUGE_API_RATE is a number of requests a minute, or 0 for any.")
API_REQUESTS_PER_MINUTE = int(_rate)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["lms.api.authentication.ApiKeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["lms.api.authentication.HasApiKey"],
    "DEFAULT_FILTER_BACKENDS": ["lms.api.filters.StrictFilters"],
    "DEFAULT_PAGINATION_CLASS": "lms.api.pagination.Pages",
    "DEFAULT_PARSER_CLASSES": ["lms.api.parsing.StorableJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "lms.api.schema.AutoSchema",
    "LIST_SERIALIZER_ERRORS_AS_DICT": True,
    "EXCEPTION_HANDLER": "lms.api.errors.handle",
    "COERCE_DECIMAL_TO_STRING": False,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Lingauge API",
    "DESCRIPTION": "What each learner will understand, and how well each one writes.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": r"/api/v1(/courses/\{slug\}(?=/.))?",
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
    "ENUM_NAME_OVERRIDES": {
        "PieceKindEnum": "comprehension.api.serializers.PIECE_KINDS",
        "ClueKindEnum": "comprehension.api.serializers.CLUE_KINDS",
        "WordStageEnum": "comprehension.api.vocabulary.STAGE_KEYS",
    },
}

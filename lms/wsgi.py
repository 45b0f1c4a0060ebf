from django.core.wsgi import get_wsgi_application

from lms.cli import use_settings

use_settings()
application = get_wsgi_application()

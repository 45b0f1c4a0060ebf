import django
from django.db.backends.signals import connection_created

from lms.cli import use_settings

use_settings()
django.setup(set_prefix=False)

from lms import sending  # noqa: E402  It needs the models.
from lms.serving.requests import WholeRequests, bound_statements  # noqa: E402

sending.never_wait()
connection_created.connect(bound_statements)
application = WholeRequests()

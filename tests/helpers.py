from io import StringIO

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from rest_framework.test import APIClient

from lms import jobs
from lms.models import ApiKey, Job
from lms.tables import read_table
from sample.course import CONTENT

STORIES = read_table(CONTENT / "stories.csv", ["foreign"])
ESSAYS = read_table(CONTENT / "essays.csv", ["text"])


def command(*arguments):
    """Run a command, and return what it wrote to standard output."""
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def work():
    """Do what the workers would. Tests run in a transaction, so no message is ever sent."""
    while job := Job.objects.filter(state="queued").order_by("pk").first():
        jobs.run(job.pk)


def count_queries(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def new_user(name, **fields):
    return User.objects.create_user(name, **fields)


def api_for(*courses, **fields):
    # A key's first use is recorded, which would be one more query for the tests that count them.
    key = ApiKey(**{"name": "LMS", "last_used_at": timezone.now(), **fields})
    client = APIClient(headers={"Authorization": f"Bearer {key.generate_secret()}"})
    key.save()
    key.courses.set(courses)
    client.key = key
    return client


def blamed_fields(reply):
    """The fields that an API's 400 names."""
    assert (reply.status_code, reply.json()["code"]) == (400, "invalid")
    return [field for field in reply.json() if field not in ("code", "detail")]

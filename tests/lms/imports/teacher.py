"""Takes a file through the pages, as a teacher does."""

from django.core.files.uploadedfile import SimpleUploadedFile

from essays.exchange.registration import READ_JOB
from lms import jobs
from lms.models import Job
from tests.helpers import signed_in


class Preview:
    def __init__(self, client, url):
        self.client, self.url = client, url
        self.look()

    def look(self):
        self.page = self.client.get(self.url)
        self.plan = self.page.context["plan"]
        return self

    @property
    def states(self):
        return [str(item.state) for item in self.plan.items]

    @property
    def said(self):
        return " ".join([*self.plan.notes, *(item.detail for item in self.plan.items)])

    def send(self, fields):
        """With the form's other fields as the page shows them."""
        shown = {field.name: field.value() for field in self.page.context["form"]}
        filled = {name: value for name, value in (shown | fields).items() if value is not None}
        return self.client.post(self.url, {"options": "", **filled})

    def answer(self, **fields):
        """`who_2=7` says that the item with the key 2 is learner 7."""
        reply = self.send({name.replace("_", "-"): value for name, value in fields.items()})
        assert reply.status_code == 302
        return self.look()

    def apply(self):
        return self.send({"apply": self.plan.fingerprint})

    def finish(self):
        assert self.plan.is_ready, self.said
        assert self.apply().url != self.url


def send_file(client, url, kind, content, name):
    data = content.encode() if isinstance(content, str) else content
    return client.post(url, {"kind": kind, "file": SimpleUploadedFile(name, data)})


def preview_of(user, url, kind, content, name="file.csv"):
    client = signed_in(user)
    reply = send_file(client, url, kind, content, name)
    assert reply.status_code == 302, reply.content.decode()
    read_zips()
    return Preview(client, reply.url)


def read_zips():
    """Not `work`, which would also analyse every essay."""
    for job in Job.objects.filter(kind=READ_JOB, state="queued"):
        jobs.run(job.pk)

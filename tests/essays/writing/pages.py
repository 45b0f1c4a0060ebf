from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

COURSE = "/courses/german"
JOURNEY = f"{COURSE}/essays/assignments/journey"
WRITE = f"{COURSE}/write/journey/"


def days(count):
    return timezone.now().replace(second=0, microsecond=0) + timedelta(days=count)


def typed(moment):
    return timezone.localtime(moment).strftime("%Y-%m-%dT%H:%M")


def change(row, **fields):
    type(row).objects.filter(pk=row.pk).update(**fields)
    row.refresh_from_db()


class Tab:
    """The learner's page in a browser, which holds what the page was last given."""

    def __init__(self, client):
        self.client = client
        self.open()

    def open(self):
        return self._show(self.client.get(WRITE))

    def press(self, button, text=None, value="", **fields):
        fields |= {} if text is None else {"text": text}
        return self._show(
            self.client.post(WRITE, self.held | fields | {button: value}, follow=True)
        )

    def upload(self, name, data):
        return self.press("upload", "", file=SimpleUploadedFile(name, data))

    def autosave(self, text):
        reply = self.client.post(f"{WRITE}draft/", self.held | {"text": text})
        if reply.status_code == 200:
            self.held |= {name: reply.json()[name] or "" for name in ("base", "aside")}
        return reply

    def _show(self, page):
        if "writer" in page.context:
            self.held = {name: page.context[name] for name in ("writer", "base")}
            self.text = page.context["text"]
        return page

"""The browser's side of a simulated LMS: a course page that frames Lingauge.

The LMS is on 127.0.0.1 and Lingauge on localhost, which a browser takes for two sites.
"""

import json
from html import escape

from tests.lms.lti.browsing import login_fields, signed
from tests.lms.lti.wire import Answer, Refuse

_RESIZE = """addEventListener("message", ({ data }) => {
  if (data.subject === "lti.frameResize") document.getElementById("tool").height = data.height;
});"""
_STORAGE = """addEventListener("message", ({ data, origin, source }) => {
  if (!["lti.put_data", "lti.get_data"].includes(data.subject)) return;
  const key = `${origin} ${data.key}`;
  if (data.subject === "lti.put_data") {
    if (data.value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, data.value);
  }
  (top.asked ??= []).push(data.subject);
  const reply = { ...data, subject: `${data.subject}.response`, value: localStorage.getItem(key) };
  source.postMessage(reply, origin);
});"""


class CoursePages:
    """Gives a StrictLms its pages. Add others to `lms.routes`, with `html`."""

    def __init__(self, lms, site_url):
        self.lms, self.site_url, self._launches = lms, site_url, []
        lms.routes[r"/course/(\d+)"] = self._course
        lms.routes["/authorize"] = self._authorize
        lms.routes["/storage"] = lambda request: html(f"<script>{_STORAGE}</script>")

    def url(self, *args, storage=None, framed=True, **options):
        """Of a page that launches, with the arguments of `claims_of`.

        `storage` is offered if it is "frame" or "parent", which say who answers, or "silent".
        """
        self._launches.append((args, options, storage, framed))
        return f"{self.lms.url}/course/{len(self._launches) - 1}"

    def open(self, page, *args, **options):
        """Gives the frame that Lingauge is in."""
        page.goto(self.url(*args, **options))
        return page.frame_locator("#tool")

    def _course(self, request, number):
        *_, storage, framed = self._launches[int(number)]
        target = "post_message_forwarding" if storage else None
        fields = login_fields(self.lms, lti_message_hint=number, lti_storage_target=target)
        action = f"{self.site_url}/lti/login/"
        if not framed:
            return html(_posting(action, fields))
        beside = {
            "frame": f'<iframe name="{target}" src="/storage" hidden></iframe>',
            "parent": f"<script>{_STORAGE}</script>",
        }
        return html(
            f"<h1>A simulated course</h1>{beside.get(storage, '')}<script>{_RESIZE}</script>"
            '<iframe id="tool" name="tool" title="Lingauge" width="100%" height="300"></iframe>'
            + _posting(action, fields, "tool")
        )

    def _authorize(self, request):
        asked = request.query
        required = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.lms.client_id,
            "redirect_uri": f"{self.site_url}/lti/launch/",
            "login_hint": "hint",
        }
        if not required.items() <= asked.items():
            raise Refuse(400, json.dumps(asked))
        args, options, *_ = self._launches[int(asked["lti_message_hint"])]
        return html(_posting(asked["redirect_uri"], signed(self.lms, asked, *args, **options)))


def html(body):
    page = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>LMS</title><main>{body}'
    return Answer(200, page.encode(), "text/html")


def block_third_party_cookies(page):
    """As Chrome's setting does. Partitioned cookies are still kept."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setCookieControls", {"enableThirdPartyCookieRestriction": True})


def _posting(action, fields, target="_self"):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">'
        for name, value in fields.items()
    )
    return (
        f'<form method="post" action="{action}" target="{target}">{inputs}</form>'
        "<script>onload = () => document.forms[0].submit()</script>"
    )

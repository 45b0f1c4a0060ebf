from contextlib import closing
from html import escape
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from lms.lti.models.platforms import Platform
from lms.lti.platforms import roster
from tests.browser.inspection import inspect
from tests.helpers import work
from tests.lms.lti.connecting import link_course, our_key_set
from tests.lms.lti.strict_lms import StrictLms
from tests.lms.lti.wire import Answer

pytestmark = pytest.mark.servers


@pytest.fixture
def lms():
    with closing(StrictLms()) as lms:
        yield lms


def test_staff_connect_an_lms_through_its_frame(visit, new_page, staff, lms, course, instructor):
    admin = visit(staff, "/admin/lti/platform/")
    admin.get_by_role("link", name="Make a registration link").click()
    admin.fill("#id_name", "School Moodle")
    admin.fill("#id_address", lms.url)
    admin.click("[name=_save]")
    url = f"{admin.locator('.secret').inner_text()}&{urlencode(lms.registrar.query)}"
    inspect(visit(None, url), "lti-register")

    framing = f"""<script>onmessage = (event) => (document.title = event.data.subject)</script>
        <iframe src="{escape(url)}" width="700" height="500"></iframe>"""
    lms.routes["/tools"] = lambda request: Answer(body=framing.encode(), media_type="text/html")
    tools = new_page()
    tools.goto(f"{lms.url}/tools")
    tools.frame_locator("iframe").get_by_role("button", name="Register").click()
    expect(tools).to_have_title("org.imsglobal.lti.close")
    assert tools.context.cookies() == []

    lms.tool_keys = our_key_set()
    admin.reload()
    admin.get_by_role("link", name="Review and approve it").click()
    admin.get_by_role("button", name="Approve").click()
    admin.get_by_role("button", name="Check the connection").click()
    expect(admin.get_by_text("Reading class lists: in order.")).to_be_visible()

    lms.enrol("ada", name="Ada")
    roster.request_sync(link_course(lms, Platform.objects.get(), course))
    work()
    teacher = visit(instructor, "/courses/german/lms/")
    expect(teacher.locator("#roster")).to_contain_text("listed 1 learner")
    inspect(teacher, "lti-roster")

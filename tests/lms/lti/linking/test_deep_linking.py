"""A deep-link reply is a field named JWT, echoes `data`, and holds strings."""

from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from essays.models import Scale
from lms.lti.launching.claims import LTI
from lms.lti.models.launches import FailedLaunch
from lms.lti.models.links import Picker
from tests.lms.lti.browsing import launch, launched
from tests.lms.lti.connecting import link_course
from tests.lms.lti.linking.teacher import DATA, ITEMS, open_picker, pick, received, reply_form


def test_the_reply_is_signed_and_posted_to_the_return_url(client, lms, context, sentence):
    back = f"{lms.url}/return?course=7&sesskey=a%20b"
    picker = open_picker(client, lms, deep_link_return_url=back)
    page = client.post(picker, {"chosen": f"text-{sentence.text_id}"})
    form, claims = reply_form(page), received(lms, page)
    assert (form["action"], [field["name"] for field in form("input")]) == (back, ["JWT"])
    assert claims[f"{LTI}message_type"] == "LtiDeepLinkingResponse"
    assert (claims[f"{LTI}version"], claims[f"{LTI}deployment_id"]) == ("1.3.0", "deployment-1")
    assert DATA not in claims
    [item] = claims[ITEMS]
    secret = item["custom"]["activity"]
    assert item == {
        "type": "ltiResourceLink",
        "title": "Breakfast",
        "url": "https://testserver/lti/launch/",
        "custom": {"activity": secret},
    }
    assert len(bytes.fromhex(secret)) == 16


@pytest.mark.parametrize("data", ["token", "", ' {"a": "ü\0"} ', {"nested": [1]}])
def test_data_comes_back_exactly(client, lms, context, data):
    page = client.post(open_picker(client, lms, data=data), {"chosen": "game-0"})
    assert received(lms, page)[DATA] == data


def test_an_essay_asks_for_a_line_item_with_its_dates(lms, context, essay, course):
    essay.opens_at, essay.due_at = (datetime(2031, 3, day, 9, tzinfo=UTC) for day in (10, 20))
    essay.save()
    early = course.groups.create(name="Early")
    essay.group_dates.create(group=early, opens_at=datetime(2031, 3, 3, 9, tzinfo=UTC))
    item = pick(lms, f"essay-{essay.pk}")
    assert item["lineItem"]["scoreMaximum"] == 20
    assert item["available"] == {"startDateTime": "2031-03-03T09:00:00Z"}
    assert item["submission"] == {"endDateTime": "2031-03-20T09:00:00Z"}
    assert "lineItem" not in pick(lms, f"essay-{essay.pk}", accept_lineitem=False)


def test_labels_ask_for_points_and_games_and_texts_for_nothing(lms, essay, game_link, text_link):
    Scale.objects.update(labels=["A1", "A2", "B1"], maximum=2)
    assert pick(lms, f"essay-{essay.pk}")["lineItem"]["scoreMaximum"] == 100
    assert "lineItem" not in game_link | text_link


def test_several_are_taken_only_if_the_lms_accepts_them(client, lms, context, essay):
    both = {"chosen": ["game-0", f"essay-{essay.pk}", "game-0"]}
    refused = client.post(open_picker(client, lms), both)
    assert "Choose at most 1" in refused.text
    assert 'type="checkbox"' not in refused.text
    page = client.post(open_picker(client, lms, accept_multiple=True), both)
    assert [item["title"] for item in received(lms, page)[ITEMS]] == [
        "Guessing game",
        "A journey",
    ]


def test_cancelling_replies_with_no_items(client, lms, context):
    picker = open_picker(client, lms, data="d")
    assert "Choose an activity" in client.post(picker).text
    claims = received(lms, client.post(picker, {"cancel": "", "chosen": "game-0"}))
    assert (claims[ITEMS], claims[DATA]) == ([], "d")


def test_a_place_that_takes_no_links_can_only_be_cancelled(client, lms, context):
    picker = open_picker(client, lms, accept_types=["file", "html"])
    page = client.post(picker, {"chosen": "game-0"})
    assert reply_form(page) is None
    assert "takes no link" in page.text
    assert received(lms, client.post(picker, {"cancel": ""}))[ITEMS] == []


@pytest.mark.parametrize(
    "settings",
    [
        {"deep_link_return_url": None},
        {"deep_link_return_url": "javascript:alert(1)"},
        {"deep_link_return_url": "https://lms.example/" + "x" * 9000},
        {"data": "x" * 30_000},
    ],
)
def test_an_unusable_request_is_refused_and_shown_to_staff(client, lms, context, settings):
    response = launch(client, lms, "teacher-1", "Instructor", deep_linking=settings)
    assert response.status_code >= 400
    assert (FailedLaunch.objects.count(), Picker.objects.count()) == (1, 0)


def test_two_pickers_in_two_tabs_do_not_mix(client, lms, context, platform, other_course):
    link_course(lms, platform, other_course, "context-2")
    tabs = {
        name: open_picker(client, lms, context=where, data=name)
        for name, where in [("a", "context-1"), ("b", "context-1"), ("c", "context-2")]
    }
    replies = {name: received(lms, client.post(tabs[name], {"chosen": "game-0"})) for name in tabs}
    assert [reply[DATA] for reply in replies.values()] == ["a", "b", "c"]
    assert replies["a"][ITEMS] == replies["b"][ITEMS] != replies["c"][ITEMS]


def test_a_picker_is_its_teachers_alone_and_lapses(client, lms, context):
    picker = open_picker(client, lms)
    for other in (launched(lms, "teacher-2", "Instructor"), launched(lms)):
        assert other.post(picker, {"chosen": "game-0"}).status_code == 404
    Picker.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert "Start again in your LMS" in client.get(picker).text
    open_picker(Client(), lms)
    assert Picker.objects.count() == 1


def test_each_tab_finds_its_way_back_from_making_an_activity(client, lms, context):
    pickers = [open_picker(client, lms), open_picker(client, lms)]
    for picker, row in zip(pickers, Picker.objects.order_by("pk"), strict=True):
        making = f"/courses/german/essays/new/?picker={row.pk}"
        assert making in client.get(picker).text
        came_from = {"Referer": f"http://testserver{making}"}
        onward = client.get("/courses/german/essays/?page=1", headers=came_from).url
        assert onward == f"/courses/german/essays/?page=1&picker={row.pk}"
        assert f'href="{picker}"' in client.get(onward).text

        client.post(picker, {"cancel": ""})
        assert "go back and add it" not in client.get(onward).text
        assert client.get("/courses/german/essays/", headers=came_from).status_code == 200

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from lms.people.invitations import invite_class, invite_personally
from tests.helpers import count_queries, new_user, signed_in

PAGES = [
    *("learners/", "settings/", "people/new-learner/", "people/groups/"),
    *("people/groups/{group}/", "people/groups/{group}/delete/", "people/invitations/"),
    *("people/personal-links/", "people/learners/l1/", "people/learners/l2/"),
    *("people/learners/l1/disconnect/", "people/learners/l1/merge/?with=l2"),
]
FOR_INSTRUCTORS = ["people/personal-links/sheet/", "people/learners/l1/password/"]
BUTTONS = ["people/learners/l2/link/", "people/invitations/{link}/revoke/"]


@pytest.fixture
def urls(course, group, learner, listed):
    link = invite_class(course, group, days=1, places=5)
    invite_personally(course.learners.all(), days=1)
    return lambda paths, slug="german": [
        f"/courses/{slug}/" + path.format(group=group.pk, link=link.pk) for path in paths
    ]


def test_only_the_courses_teachers_reach_its_pages(urls, teacher, learner, outsider):
    others = [signed_in(outsider), signed_in(learner.user)]
    for url in urls(PAGES + FOR_INSTRUCTORS):
        assert teacher.get(url).status_code == 200, url
        assert Client().get(url).url.startswith("/accounts/login/")
        assert [other.get(url).status_code for other in others] == [404, 404], url
    for url in urls([*PAGES, FOR_INSTRUCTORS[1], *BUTTONS]):
        assert [other.post(url).status_code for other in others] == [404, 404], url


def test_another_courses_rows_are_not_reached_through_ones_own(urls, outsider):
    client = signed_in(outsider)
    paths = [path for path in PAGES + FOR_INSTRUCTORS + BUTTONS if "{" in path or "s/l" in path]
    assert {client.post(url).status_code for url in urls(paths, "french")} == {404}


def test_staff_who_read_dashboards_see_no_link_and_change_nothing(urls, course):
    reader = new_user("reader", is_staff=True)
    reader.user_permissions.set(
        Permission.objects.filter(codename__in=["view_course", "view_learner"])
    )
    client = signed_in(reader)
    for url in urls(PAGES):
        page = client.get(url)
        assert page.status_code == 200
        assert "/join/" not in page.text
        assert client.post(url).status_code == 404
    assert "/join/" not in client.get(urls(FOR_INSTRUCTORS)[0]).text


def test_odd_addresses_are_not_found(teacher):
    for path in ("learners/a%00b/", f"groups/{10**30}/", f"invitations/{10**30}/revoke/"):
        assert teacher.post(f"/courses/german/people/{path}").status_code == 404


def test_no_page_asks_more_of_the_database_as_the_class_grows(urls, teacher, course, group):
    pages = urls(PAGES + FOR_INSTRUCTORS)
    before = [count_queries(teacher, url) for url in pages]
    for number in range(6):
        account = new_user(f"u{number}") if number % 2 else None
        added = course.learners.create(external_id=f"n{number}", name="Same Name", user=account)
        added.groups.add(group, course.groups.create(name=f"Group {number}"))
        invite_class(course, group, days=1, places=5)
    invite_personally(course.learners.all(), days=1)
    assert [count_queries(teacher, url) for url in pages] == before


def test_a_stale_form_is_explained_in_plain_words(db):
    reply = Client(enforce_csrf_checks=True).post("/accounts/login/")
    assert reply.status_code == 403
    assert "That page was out of date" in reply.text


def test_a_request_that_cannot_be_read_gets_a_page(teacher, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 2
    reply = teacher.post("/courses/german/learners/", {"learner": ["1", "2", "3"]})
    assert reply.status_code == 400
    assert "We could not read that request" in reply.text

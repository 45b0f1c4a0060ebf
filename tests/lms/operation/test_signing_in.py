from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from lms import registry
from lms.models.sign_ins import Tries
from lms.people.accounts import reset_password
from lms.people.invitations import invite_class
from lms.signing_in import tries
from lms.signing_in.tries import MOST, Allowance, Kind
from tests.helpers import new_user, signed_in
from tests.lms.people.test_races import together
from tests.lms.personal_data.stores import places_holding

SITE, ADMIN = "/accounts/login/", "/admin/login/"
IN, WRONG, LOCKED = 302, 200, 429


def browser(address="203.0.113.1"):
    return Client(REMOTE_ADDR=address)


def sign_in(client, password="right", name="teacher", door=SITE):
    return client.post(door, {"username": name, "password": password}).status_code


def guess(client, times, **options):
    return [sign_in(client, "wrong", **options) for _ in range(times)]


def change(client, old, new):
    form = {"old_password": old, "new_password1": new, "new_password2": new}
    return client.post("/accounts/", form)


@pytest.fixture(autouse=True)
def few_tries(monkeypatch):
    """A fifth as many, in the same proportions."""
    for kind, most in MOST.items():
        monkeypatch.setitem(MOST, kind, most // 5)


@pytest.fixture
def teacher(db):
    return new_user("teacher", password="right", is_staff=True)


def test_both_forms_and_all_spellings_share_one_count_until_it_lapses(teacher):
    assert guess(browser(), 1, door=ADMIN) + guess(browser(), 1, name=" ｔeacher ") == [WRONG] * 2
    assert sign_in(browser(), door=ADMIN) == LOCKED
    reply = browser().post(SITE, {"username": "teacher", "password": "right"})
    assert 240 < int(reply["Retry-After"]) <= 300
    assert "Wait 5 minutes" in reply.text
    Tries.objects.update(ends_at=timezone.now())
    assert sign_in(browser(), door=ADMIN) == IN


def test_a_name_that_nobody_has_is_treated_alike_and_not_stored(db):
    assert guess(browser(), 3, name="marmalade") == [WRONG, WRONG, LOCKED]
    assert places_holding("marmalade") == set()
    assert guess(browser(), 1, name="nul\0") == [WRONG]


def test_a_class_behind_one_address_gets_in_with_a_typo_each(db):
    for number in range(MOST[Kind.ADDRESS] * 2 // 3):
        name, own = new_user(f"pupil{number}", password="right").username, browser()
        assert (sign_in(own, "rihgt", name), sign_in(own, "right", name)) == (WRONG, IN)


def test_guessing_is_slowed_by_address_and_by_account(teacher, monkeypatch):
    monkeypatch.setitem(MOST, Kind.ADDRESS, 3)
    one_network = [sign_in(browser(f"2001:db8::{n}"), name=f"pupil{n}") for n in range(4)]
    assert one_network == [WRONG] * 3 + [LOCKED]
    many_networks = [sign_in(browser(f"198.51.100.{n}"), "wrong") for n in range(7)]
    assert many_networks == [WRONG] * 6 + [LOCKED]


def test_a_pupil_cannot_lock_the_teacher_out_of_their_own_browser(teacher, monkeypatch):
    monkeypatch.setitem(MOST, Kind.ADDRESS, 2)
    new_user("pupil", password="right")
    own, pupils = browser(), browser()
    assert sign_in(own) == sign_in(pupils, name="pupil") == IN
    own.post("/accounts/logout/")
    assert guess(pupils, 10)[2:] == [LOCKED] * 8
    assert sign_in(own) == sign_in(browser("198.51.100.1")) == IN
    assert guess(own, 3) == [WRONG, WRONG, LOCKED]


def test_staff_lift_a_lockout(teacher, staff):
    guess(browser(), 2)
    admin, page = signed_in(staff), "/admin/lms/tries/"
    (lockout,) = admin.get(page).context["cl"].result_list
    assert (lockout.account, lockout.address) == (teacher, "203.0.113.1")
    lift = {"action": "lift", "_selected_action": lockout.pk}
    assert signed_in(teacher).post(page, lift).status_code == 403
    admin.post(page, lift)
    assert sign_in(browser()) == IN


@pytest.mark.django_db(transaction=True)
def test_tries_sent_together_are_all_counted():
    def attempt(number):
        try:
            return bool(tries.take([Allowance(Kind.ADDRESS), Allowance(Kind.KNOWN_BROWSER)]))
        except tries.LockedOut:
            return False

    assert sum(together(attempt, times=6)) == 2
    assert Tries.objects.get(kind=Kind.ADDRESS).left == MOST[Kind.ADDRESS] - 2


def test_counts_and_sessions_are_pruned_once_they_are_over(teacher):
    sign_in(browser())
    registry.call(registry.Hook.CATCH_UP)
    assert (Tries.objects.count(), Session.objects.count()) == (3, 1)
    Tries.objects.update(ends_at=timezone.now())
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    registry.call(registry.Hook.CATCH_UP)
    assert (Tries.objects.count(), Session.objects.count()) == (0, 0)


def test_a_computer_left_signed_in_cannot_be_used_to_guess_the_password(teacher):
    own = signed_in(teacher)
    statuses = [change(own, "wrong", "a long phrase").status_code for _ in range(3)]
    assert statuses == [WRONG, WRONG, LOCKED]
    assert own.post("/admin/password_change/").url == "/accounts/"


def test_failures_to_join_are_bounded_for_each_link(course, monkeypatch):
    monkeypatch.setitem(MOST, Kind.JOINING, 1)
    one, other = (invite_class(course, None, days=1, places=5).token for _ in range(2))
    tokens = (one, one.upper(), other, "unknown")
    statuses = [browser().post(f"/join/{token}/").status_code for token in tokens]
    assert statuses == [WRONG, LOCKED, WRONG, 404]


def test_a_teachers_reset_ends_a_lockout_and_must_be_replaced(instructor, learner):
    own, given, page = browser(), "given by teacher", "/courses/german/"
    assert guess(own, 3, name="learner")[-1] == LOCKED
    reset_password(instructor, learner.user, given)
    own.post(SITE, {"username": "learner", "password": given, "next": page})
    assert own.get(page).url == own.post("/").url == "/accounts/"
    assert "Choose one of your own" in own.get("/accounts/").text
    assert "differs from your current" in change(own, given, given).text
    assert change(own, given, "a long phrase").url == page
    later = browser()
    assert sign_in(later, "a long phrase", "learner") == IN
    assert own.get("/").status_code == later.get("/").status_code == 200

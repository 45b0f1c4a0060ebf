"""The demo's sign-ins. They are made at random, and kept so that a restart can print them again."""

import json
import secrets
from dataclasses import asdict, dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from lms.home import write_whole
from lms.models import ApiKey, Course

ROLES = ("staff", "instructor", "learner")


@dataclass(frozen=True)
class SignIns:
    # By role: the user name and the password.
    users: dict[str, list[str]]
    api_key: str


def demo_sign_ins(course: Course) -> SignIns:
    path = settings.LINGAUGE_HOME / "demo_sign_ins.json"
    if path.exists():
        kept = SignIns(**json.loads(path.read_text()))
        if course.instructors.filter(username=kept.users["instructor"][0]).exists():
            return kept
    with transaction.atomic():
        made = SignIns({role: _account(role, course) for role in ROLES}, _api_key(course))
        write_whole(path, json.dumps(asdict(made)).encode())
    return made


def _account(role: str, course: Course) -> list[str]:
    name, password = f"demo-{role}", secrets.token_hex(8)
    if User.objects.filter(username=name).exists():  # Someone else's account is never taken over.
        name += f"-{secrets.token_hex(2)}"
    is_staff = role == "staff"
    user = User.objects.create_user(name, None, password, is_staff=is_staff, is_superuser=is_staff)
    if role == "instructor":
        course.instructors.add(user)
    elif role == "learner" and (learner := course.learners.filter(is_simulated=True).first()):
        learner.user = user
        learner.save(update_fields=["user"])
    return [name, password]


def _api_key(course: Course) -> str:
    key = ApiKey(name="Demo")
    secret = key.generate_secret()
    key.save()
    key.courses.add(course)
    return secret

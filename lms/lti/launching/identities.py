"""The accounts, names and IDs that an LMS's people get here."""

import hashlib
import re
import secrets
from collections.abc import Mapping

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from lms.lti.models.launches import Person
from lms.lti.models.platforms import Platform
from lms.models import Learner

_LONGEST_NAME = 150
_LONGEST_ID = 255


def people_for(platform: Platform, names: Mapping[str, str]) -> dict[str, Person]:
    """Finds or makes each subject's person and account. Call it in a transaction."""
    known = platform.people.select_related("user").filter(subject__in=list(names))
    people = {person.subject: person for person in known}
    if len(people) < len(names):
        # Two courses may be meeting the same newcomer at this moment.
        Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)
        people = {person.subject: person for person in known.all()}
        new = [
            Person(platform=platform, subject=subject, user=_account(name))
            for subject, name in names.items()
            if subject not in people
        ]
        User.objects.bulk_create([person.user for person in new])
        people |= {person.subject: person for person in Person.objects.bulk_create(new)}
    for subject in sorted(people):  # One order, so that two rosters cannot deadlock.
        user, name = people[subject].user, names[subject][:_LONGEST_NAME]
        if name and name != user.first_name:
            user.first_name = name
            user.save(update_fields=["first_name"])
    return people


def pseudonym(person: Person, noun: str = "Learner") -> str:
    """The same in every course, so that a teacher can ask a class who is who."""
    return f"{noun} {_digest(f'{person.platform_id} {person.subject}')[:6].upper()}"


def learner_id(subject: str) -> str:
    """The subject itself, if a learner's ID can be that."""
    try:
        Learner._meta.get_field("external_id").run_validators(subject)
    except ValidationError:
        return escaped_id(subject)
    return subject


def escaped_id(subject: str) -> str:
    """`a/b` becomes `lti:a=2Fb`. One that grows too long is replaced by its digest."""
    escaped = re.sub(r"[^\w.@+:|-]", lambda odd: "=" + odd[0].encode().hex("=").upper(), subject)
    whole = f"lti:{escaped}"
    return whole if len(whole) <= _LONGEST_ID else f"lti-sha256:{_digest(subject)}"


def _account(name: str) -> User:
    return User(
        username=f"lms-{secrets.token_hex(10)}",
        first_name=name[:_LONGEST_NAME],
        password=make_password(None),
    )


def _digest(value: str) -> str:
    return hashlib.sha256(value.encode()).hexdigest()

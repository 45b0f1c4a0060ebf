from datetime import timedelta

import jwt
import pytest
from django.db.models import F
from django.utils import timezone

from lms import registry
from lms.lti.models.platforms import KeySet, SigningKey
from lms.lti.platforms import key_sets, keys
from lms.lti.platforms.calls import PassingFault
from lms.lti.platforms.key_sets import UnknownKey, key_for
from tests.helpers import signed_in

ROTATE = "/admin/lti/signingkey/rotate/"


def published(client):
    return [key["kid"] for key in client.get("/lti/keys/").json()["keys"]]


def signer():
    return jwt.get_unverified_header(keys.sign({}))["kid"]


def days_pass(days):
    time = timedelta(days=days, minutes=1)
    SigningKey.objects.update(
        signs_from=F("signs_from") - time, published_until=F("published_until") - time
    )


def age_key_set(time):
    KeySet.objects.update(fetched_at=F("fetched_at") - time, tried_at=F("tried_at") - time)


def test_the_first_key_is_made_when_needed_and_only_its_public_half_is_shown(staff, client):
    (jwk,) = client.get("/lti/keys/").json()["keys"]
    assert set(jwk) == {"kty", "n", "e", "kid", "alg", "use"}
    assert jwt.decode(keys.sign({"a": 1}), jwt.PyJWK(jwk), ["RS256"]) == {"a": 1}
    page = signed_in(staff).get(f"/admin/lti/signingkey/{keys.signing_key().pk}/change/")
    assert jwk["kid"] in page.text
    assert "PRIVATE" not in page.text


def test_two_hosts_that_both_make_the_first_key_agree(db, monkeypatch):
    pem = keys.new_pem()

    def lose_the_race():
        SigningKey.objects.create(number=1, kid="won", private_pem=pem, signs_from=timezone.now())
        return pem

    monkeypatch.setattr(keys, "new_pem", lose_the_race)
    assert signer() == SigningKey.objects.get().kid == "won"


def test_our_old_and_new_keys_overlap(platform, staff, client):
    admin = signed_in(staff)
    admin.post(ROTATE)
    new, old = published(client)
    assert signer() == old
    assert "already waiting" in admin.post(ROTATE, follow=True).text
    days_pass(1)
    assert (signer(), published(client)) == (new, [new, old])
    days_pass(7)
    assert published(client) == [new]
    registry.call(registry.Hook.CATCH_UP)
    assert SigningKey.objects.get().kid == new


@pytest.mark.parametrize("is_rotating", [False, True])
def test_a_leaked_key_is_dropped_at_once(platform, staff, client, is_rotating):
    if is_rotating:
        keys.rotate()
    leaked = published(client)
    signed_in(staff).post("/admin/lti/signingkey/replace/")
    assert published(client) == [signer()]
    assert signer() not in leaked


def test_the_platforms_key_is_chosen_by_kid_and_kept(lms, platform):
    lms.kids.append("lms-key-2")
    for kid in lms.kids:
        assert jwt.decode(lms.sign({"a": 1}, kid), key_for(platform, kid), ["RS256"]) == {"a": 1}
    assert len(lms.requests) == 1


def test_an_unknown_kid_is_fetched_again_at_a_limited_rate(lms, platform):
    key_for(platform, "lms-key-1")
    age_key_set(key_sets.BETWEEN_FETCHES)
    for number in range(20):
        with pytest.raises(UnknownKey):
            key_for(platform, f"made-up-{number}")
    assert len(lms.requests) == 2
    lms.kids.append("lms-key-2")
    age_key_set(key_sets.BETWEEN_FETCHES)
    assert key_for(platform, "lms-key-2").key_id == "lms-key-2"


def test_a_key_that_the_platform_withdrew_stops_working(lms, platform):
    key_for(platform, "lms-key-1")
    lms.kids = ["lms-key-2"]
    age_key_set(key_sets.FRESH_FOR)
    with pytest.raises(UnknownKey):
        key_for(platform, "lms-key-1")


def test_known_keys_outlast_an_outage_for_a_day(lms, platform):
    key_for(platform, "lms-key-1")
    lms.fail()
    age_key_set(key_sets.FRESH_FOR)
    assert key_for(platform, "lms-key-1").key_id == "lms-key-1"
    age_key_set(key_sets.USABLE_FOR)
    with pytest.raises(PassingFault, match="503"):
        key_for(platform, "lms-key-1")


def test_a_launch_waits_for_a_fetch_that_another_has_begun(lms, platform, monkeypatch):
    fetched = key_sets.fetch(platform)
    now = timezone.now()
    KeySet.objects.create(
        platform=platform, url=lms.key_set_url, tried_at=now, fault=key_sets._UNDER_WAY
    )
    finish = {"keys": fetched, "fetched_at": now, "fault": ""}
    monkeypatch.setattr(key_sets.time, "sleep", lambda seconds: KeySet.objects.update(**finish))
    assert key_for(platform, "lms-key-1").key_id == "lms-key-1"
    assert len(lms.requests) == 1


def test_keys_from_an_address_that_staff_replaced_are_forgotten(lms, platform, new_lms):
    key_for(platform, "lms-key-1")
    moved = new_lms()
    moved.kids, platform.key_set_url = ["lms-key-2"], moved.key_set_url
    with pytest.raises(UnknownKey):
        key_for(platform, "lms-key-1")


def test_only_sound_rsa_signing_keys_are_taken_from_a_set(lms, platform):
    (good,) = key_sets.fetch(platform)
    others = [7, {"kty": "oct", "k": "YQ"}, good | {"use": "enc"}, good | {"n": ""}]
    lms.fail(200, body={"keys": [*others, good | {"kid": "\0"}, good | {"e": 3}, good]})
    assert key_sets.fetch(platform) == [good]
    assert key_for(platform, None).key_id == "lms-key-1"

"""Our signing keys. A new one is published before it signs, and an old one after it has."""

import secrets
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from jwt.algorithms import RSAAlgorithm

from lms.lti.models.platforms import SigningKey

ALGORITHM = "RS256"
NOTICE = timedelta(days=1)
OVERLAP = timedelta(days=7)


def sign(claims: dict[str, Any]) -> str:
    key = signing_key()
    return jwt.encode(claims, _loaded(key.private_pem), ALGORITHM, headers={"kid": key.kid})


def signing_key() -> SigningKey:
    # With none yet due, the earliest: the host that made the first may have a clock ahead of ours.
    due = SigningKey.objects.filter(signs_from__lte=timezone.now())
    return due.first() or SigningKey.objects.last() or _make(1, timezone.now())


def published() -> QuerySet[SigningKey]:
    signing_key()
    return SigningKey.objects.exclude(published_until__lt=timezone.now())


def key_set() -> dict[str, Any]:
    return {"keys": [_public(key) for key in published()]}


@transaction.atomic
def rotate() -> SigningKey:
    """Publish a new key now. It takes over once every LMS has had time to see it."""
    current = signing_key()
    if SigningKey.objects.filter(number__gt=current.number).exists():
        raise ValidationError("A new key is already waiting to take over.")
    successor = _make(current.number + 1, timezone.now() + NOTICE)
    SigningKey.objects.filter(pk=current.pk).update(published_until=successor.signs_from + OVERLAP)
    return successor


@transaction.atomic
def replace_all() -> SigningKey:
    """After a leak: a new key signs from now on, and no other is published.

    A waiting key would not do. It was stored beside the leaked one, and Moodle keeps its copy
    of our keys until it meets one that it does not know.
    """
    newest = SigningKey.objects.first() or signing_key()
    fresh = _make(newest.number + 1, timezone.now())
    SigningKey.objects.filter(number__lt=fresh.number).delete()
    return fresh


def delete_retired() -> None:
    SigningKey.objects.filter(published_until__lt=timezone.now()).delete()


def new_pem() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    plain = serialization.NoEncryption()
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain)
    return pem.decode()


def _make(number: int, signs_from: datetime) -> SigningKey:
    fields = {"kid": secrets.token_hex(16), "private_pem": new_pem(), "signs_from": signs_from}
    return SigningKey.objects.get_or_create(number=number, defaults=fields)[0]


@lru_cache(maxsize=8)  # Loading checks the primes, which takes longer than signing.
def _loaded(pem: str) -> jwt.Key:
    return jwt.Key.load(pem, ALGORITHM)


def _public(key: SigningKey) -> dict[str, Any]:
    private: Any = _loaded(key.private_pem).prepared
    jwk = RSAAlgorithm.to_jwk(private.public_key(), as_dict=True)
    numbers = {name: jwk[name] for name in ("kty", "n", "e")}
    return numbers | {"kid": key.kid, "alg": ALGORITHM, "use": "sig"}

"""Real LMSes are reached over TLS, which the simulated one does without."""

import ssl
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from lms.lti.platforms import transport
from lms.lti.platforms.replies import PassingFault
from tests.lms.lti.strict_lms import rsa_key
from tests.lms.lti.wire import Answer, Server


def drip():
    yield b"HTTP/1.0 200 OK\r\n\r\n"
    for _ in range(500):
        time.sleep(0.02)
        yield b" "


@pytest.fixture
def pem(tmp_path):
    key, name = rsa_key("lms-key-1"), x509.Name.from_rfc4514_string("CN=Simulated LMS")
    now, day = datetime.now(UTC), timedelta(days=1)
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(hosts, critical=False)
        .sign(key, hashes.SHA256())
    )
    form, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(form, serialization.PrivateFormat.PKCS8, plain)
    (path := tmp_path / "lms.pem").write_bytes(certificate.public_bytes(form) + private)
    return path


@pytest.fixture
def get(pem):
    def respond(request):
        return Answer(raw=drip()) if request.path == "/slow" else Answer(body=[1])

    def send(path, seconds=None):
        return transport.send("GET", server.url + path, deadline=transport.deadline_in(seconds))

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with closing(Server(respond, tls)) as server:
        yield send


def test_a_certificate_must_be_trusted(get, pem, monkeypatch):
    with pytest.raises(PassingFault, match="No trusted connection"):
        get("/")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
    assert get("/").json() == [1]


def test_the_deadline_holds_beneath_tls(get, pem, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
    began = time.monotonic()
    with pytest.raises(PassingFault, match="too long"):
        get("/slow", seconds=0.3)
    assert time.monotonic() - began < 5

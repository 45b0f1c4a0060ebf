import pytest
from django.db import OperationalError, connection, transaction

from lms.serving import requests


@pytest.mark.skipif(connection.vendor != "postgresql", reason="Only its plans rest on statistics.")
def test_a_web_requests_statement_is_cut_off(db, monkeypatch):
    monkeypatch.setattr(requests, "STATEMENT_SECONDS", 0.2)
    with transaction.atomic():
        requests.bound_statements(connection)
        with pytest.raises(OperationalError, match="statement timeout"):
            connection.cursor().execute("SELECT pg_sleep(10)")
        transaction.set_rollback(True)  # Which lifts the bound again.

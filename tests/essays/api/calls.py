from tests.essays.classroom import API

JOURNEY = f"{API}/assignments/journey"
MONDAY, TUESDAY, FRIDAY = (f"2026-03-0{day}T12:00:00Z" for day in (2, 3, 6))


def listed(api, path, field, **filters):
    """One field of every row, page after page."""
    reply, found = api.get(path, filters), []
    while True:
        assert reply.status_code == 200, reply.text
        found += [row[field] for row in reply.json()["results"]]
        if not reply.json()["next"]:
            return found
        reply = api.get(reply.json()["next"])

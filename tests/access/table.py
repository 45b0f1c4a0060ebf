"""Who may use each URL. Everyone else must be turned away.

`{}` stands for a parameter. A row covers every method that has no row of its own.
"""

ENROLLED = {"learner", "classmate"}
OWNER = {"learner"}
INSTRUCTOR = {"instructor"}
PEOPLE = ENROLLED | INSTRUCTOR | {"other instructor"}
KEYS = {"write key", "read key"}
WRITE_KEY = {"write key"}
LIVE_KEYS = KEYS | {"other key"}
DEAD_KEYS = {"revoked key", "expired key"}
EVERYONE = PEOPLE | LIVE_KEYS | DEAD_KEYS | {"anonymous"}
STAFF = PLATFORM = set()  # None of the cast.


def below(prefix, who, paths):
    return {prefix + path.removeprefix("."): who for path in paths.split()}


def api(paths):
    """A read key may GET, and a write key may do anything."""
    rows = below(API, WRITE_KEY, paths)
    return rows | {f"GET {path}": KEYS for path in rows}


COURSE, API = "/courses/{}/", "/api/v1/courses/{}/"
ASSIGNMENT = f"{COURSE}essays/assignments/{{}}/"

TABLE = {
    **below("/", EVERYONE, "accounts/login/ accounts/logout/ join/{}/"),
    **below("/admin/", EVERYONE, "login/ logout/"),
    **below("/api/v1/", EVERYONE, "schema/ docs/"),
    **below("/lti/", EVERYONE, "keys/ canvas.json"),
    **below("/lti/", PLATFORM, "register/ login/ launch/ launch/finish/"),
    **below("/", PEOPLE, ". accounts/"),
    "/new-course/": {"instructor", "other instructor"},
    "/admin/*": STAFF,
    COURSE: ENROLLED | INSTRUCTOR,  # A learner is led to their own page.
    **below(COURSE, ENROLLED, "play/ read/{}/ write/{}/ write/{}/draft/ lms/links/{}/open/"),
    **below(COURSE, OWNER, "play/{}/ play/{}/report/ readings/{}/"),
    **below(COURSE, OWNER, "write/{}/uploads/{}/ write/{}/versions/{}/file/"),
    **below(
        COURSE,
        INSTRUCTOR,
        """
        settings/ settings/new-term/
        learners/ learners/{}/ learners/{}/words/ learners/{}/history/
        people/new-learner/ people/learners/{}/ people/learners/{}/password/
        people/learners/{}/disconnect/ people/learners/{}/link/ people/learners/{}/merge/
        people/groups/ people/groups/{}/ people/groups/{}/delete/
        people/invitations/ people/invitations/{}/revoke/
        people/personal-links/ people/personal-links/sheet/ people/roster/ people/roster/{}/
        texts/ texts/new/ texts/{}/ texts/{}/change/ texts/{}/difficulty/ texts/{}/preview/
        texts/sentences/{}/ texts/sentences/{}/change/
        understanding/ understanding/update/ understanding/strategies/{}/
        essays/ essays/new/ essays/{}/ essays/{}/swap/{}/ essays/{}/remove/
        essays/{}/versions/ essays/{}/versions/{}/file/
        lms/ lms/set-up/ lms/roster/ lms/pickers/{}/ lms/links/{}/activity/
        lms/grades/{}/ lms/grades/{}/resend/ lms/grades/{}/resend/{}/ lms/grades/{}/links/{}/use/
        """,
    ),
    **below(
        ASSIGNMENT, INSTRUCTOR, ". edit/ delete/ scale/ dates/ release/ marks.{} files/ files/{}/"
    ),
    "/api/v1/courses/": WRITE_KEY,  # In this cast only that key may create courses.
    "GET /api/v1/courses/": LIVE_KEYS,
    f"{API}learners/{{}}/predictions/": KEYS,  # Its POST changes nothing.
    **api(
        """
        . terms/ learners/ learners/{}/ learners/{}/export/ learners/{}/erasure/ enrolments/
        groups/ groups/{}/ jobs/ jobs/{}/
        model/ model/training/ model/versions/ model/versions/{}/ model/live/
        texts/ texts/{}/ texts/{}/publish/ texts/{}/withdraw/ texts/{}/link/ texts/{}/difficulty/
        sentences/ sentences/{}/ hits/ hits/{}/ clusters/
        submissions/ submissions/{}/ submissions/export/ submissions/import/
        readings/ readings/{}/words/ readings/{}/finish/
        learners/{}/texts/{}/ learners/{}/vocabulary/
        scales/ scales/{}/ scales/{}/model/ scales/{}/model/training/
        scales/{}/model/versions/ scales/{}/model/versions/{}/ scales/{}/model/live/
        assignments/ assignments/{}/ assignments/{}/ranking/ assignments/{}/outcomes/
        assignments/{}/group-dates/ assignments/{}/group-dates/{}/
        assignments/{}/extensions/ assignments/{}/extensions/{}/
        assignments/{}/release/ assignments/{}/withdraw/ releases/
        essays/ essays/{}/ essays/{}/mark/ essays/{}/versions/
        """
    ),
}

# Where someone may be turned away otherwise than by 401, 404 or the sign-in page.
OTHER_REFUSALS = {
    "/new-course/": 403,
    "/lti/register/": 400,
    **below("/lti/", 403, "login/ launch/ launch/finish/"),  # Each is recorded for staff.
    f"{COURSE}write/{{}}/draft/": 403,  # For a script, which cannot follow a way to sign in.
    # Whatever is not theirs is "already gone", as it is after a second click.
    **below(COURSE, 302, "write/{}/uploads/{}/ people/roster/{}/ essays/{}/remove/"),
}

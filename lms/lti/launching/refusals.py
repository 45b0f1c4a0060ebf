"""Why a launch does not open, for the person and for the staff who can mend it."""

REOPEN = "Go back to your course and open the activity again."
ASK_STAFF = "If it happens again, give the reference below to whoever looks after your course site."


class LaunchRefused(Exception):
    """`cause` tells staff what happened and what to do. It must hold no token."""

    def __init__(
        self,
        cause: str,
        *,
        heading: str = "Lingauge could not be opened",
        advice: str = f"{REOPEN} {ASK_STAFF}",
        status: int = 403,
    ) -> None:
        super().__init__(cause)
        self.cause, self.heading, self.advice, self.status = cause, heading, advice, status


class StaleLaunch(LaunchRefused):
    """What a reload, the back button or a long wait leads to."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, heading="Reopen this from your course", advice=REOPEN)

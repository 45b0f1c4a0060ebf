from lms.lti.models.launches import Context


def request_sync(context: Context) -> None:
    """Queue a sync, if one is due."""

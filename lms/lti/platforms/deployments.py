from lms.lti.models.platforms import Deployment, Platform


def deployment_for(platform: Platform, external_id: str) -> Deployment | None:
    """For a launch whose signature has been checked. None if the deployment is not allowed.

    Canvas makes an ID at each installation, after registering, and tells only the launch. What
    staff approved is the registration, so by default its signature vouches for a new ID. Courses
    are kept by deployment, so a new one reaches none of another's.
    """
    if platform.accepts_new_deployments:
        platform.deployments.get_or_create(external_id=external_id)
    return platform.deployments.filter(external_id=external_id, is_enabled=True).first()

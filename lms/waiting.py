"""Says why a job is not being worked on."""

from lms import jobs, registry
from lms.models import Job


def why_waiting(job: Job) -> str:
    """Empty if it is not waiting, or if a worker should take it at any moment."""
    if Job.objects.filter(jobs.abandoned(), pk=job.pk).exists():
        return "Its worker stopped. It will run again from the start."
    if job.state != Job.State.QUEUED or job.kind not in registry.JOBS:
        return ""
    if job.stage:
        return job.stage
    running = Job.objects.filter(state=Job.State.RUNNING)
    if twin := jobs.twins_of(job).filter(state=Job.State.RUNNING).first():
        return f"Waiting for job {twin.pk} to end, which does the same work on earlier data."
    if ahead := running.filter(kind__in=_rivals(job)).order_by("pk")[:3]:
        busy_with = ", ".join(f"job {each.pk} ({each.kind})" for each in ahead)
        return f"Waiting for a worker, behind {busy_with}."
    return ""


def _rivals(job: Job) -> list[str]:
    """The kinds of job that occupy the workers who would take this one."""
    own = registry.JOBS[job.kind].queue
    queues = {queue for taken in registry.WORKERS.values() if own in taken for queue in taken}
    return [name for name, kind in registry.JOBS.items() if kind.queue in queues]

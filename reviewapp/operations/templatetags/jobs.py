from datetime import datetime

from django import template
from django.utils import timezone

from reviewapp.jobs.models import Job, JobKind

register = template.Library()

_WORK: dict[str, str] = {
    JobKind.PREPARE: "Prepare the audio of",
    JobKind.RECHECK: "Recheck an edit in",
    JobKind.CHECK: "Check",
    JobKind.TRAIN: "Train a model",
    JobKind.DELIVER: "Send a webhook",
    JobKind.COUNT: "Count the dashboard facts of",
}


@register.filter
def work(job: Job) -> str:
    is_about_one = job.kind == JobKind.DELIVER and getattr(job, "conversation_id", None)
    return _WORK[job.kind] + (" about" if is_about_one else "")


@register.filter
def is_ahead(moment: datetime) -> bool:
    return moment > timezone.now()


@register.filter
def age(moment: datetime) -> str:
    """Django's `timesince` has no seconds, and most jobs take less than a minute."""
    seconds = abs(timezone.now() - moment).total_seconds()
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{seconds:.0f} s"

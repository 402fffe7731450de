"""The Jobs page, and the readiness probe."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviewapp.accounts.access import signed_in_admin
from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.errors import ConflictError
from reviewapp.jobs.models import Chore, Job, JobState, Presence
from reviewapp.jobs.presence import present
from reviewapp.operations import jobs
from reviewapp.operations.readiness import latest_probe

_SHOWN = 20  # of each state


@login_not_required
@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    parts = latest_probe.get()
    is_ready = all(parts.values())
    return JsonResponse({"ready": is_ready, "parts": parts}, status=200 if is_ready else 503)


@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    team_id = signed_in_admin(request).team_id
    queues = jobs.queue_states(team_id)
    totals = {
        JobState.FAILED: sum(queue.failed for queue in queues),
        JobState.RUNNING: sum(queue.running for queue in queues),
        JobState.QUEUED: sum(queue.waiting + queue.postponed for queue in queues),
    }
    context = {
        state.value: {"total": total, "jobs": jobs.listed_jobs(team_id, state)[:_SHOWN]}
        for state, total in totals.items()
    }
    if totals[JobState.FAILED]:
        log_access_once(request, Action.LIST)  # an error can name a patient's file
    site = {
        "queues": queues,
        "lacks_workers": not all(queue.workers for queue in queues),
        "has_scheduler": present().filter(queue=Presence.SCHEDULER).exists(),
        "failing_chores": Chore.objects.filter(is_failing=True).order_by("name"),
    }
    return render(request, "operations/jobs.html", context | site)


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        messages.success(request, f"Job {jobs.retry(request, pk).pk} is in its queue.")
    except Job.DoesNotExist:
        raise Http404 from None
    except ConflictError as error:
        messages.error(request, str(error))
    return redirect("jobs")


@require_POST
def retry_all(request: HttpRequest) -> HttpResponse:
    count = jobs.retry_all(request)
    messages.success(request, f"{count} {'job is' if count == 1 else 'jobs are'} queued again.")
    return redirect("jobs")

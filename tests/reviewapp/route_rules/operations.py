from reviewapp.accounts.models import Role
from reviewapp.jobs.models import Job, JobState
from tests.reviewapp.route_rules.rule import Rule


def failed_job(conversation, user):
    error = "Quillfeather.wav: it holds no audio"
    Job.objects.filter(pk=conversation.check_job_id).update(state=JobState.FAILED, error=error)
    return [conversation.check_job_id]


def after_a_failure(conversation, user):
    failed_job(conversation, user)
    return []


def nothing(conversation, user):
    return {}


RULES = {
    ("readyz", "GET"): Rule(503, None),  # no worker runs here
    ("jobs", "GET"): Rule(200, Role.ADMIN, after_a_failure),
    ("retry-job", "POST"): Rule(302, Role.ADMIN, failed_job),
    ("retry-jobs", "POST"): Rule(302, Role.ADMIN),
    ("api-jobs", "GET"): Rule(200, Role.ADMIN, after_a_failure, nothing),
    ("api-job-queues", "GET"): Rule(200, Role.ADMIN),
    ("api-retry-job", "POST"): Rule(202, Role.ADMIN, failed_job),
    ("api-retry-jobs", "POST"): Rule(202, Role.ADMIN),
    ("api-metrics", "GET"): Rule(200, Role.ADMIN, after_a_failure),
}

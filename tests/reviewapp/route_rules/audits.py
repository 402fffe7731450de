from dataclasses import asdict

from detector.metrics.quality_score import Scheme
from reviewapp.accounts.models import Role
from reviewapp.audits.assigning import order_whole, take_next
from reviewapp.audits.models import Audit, Draw, Finding
from tests.auditing import audit_next, draw, hear, released
from tests.factories import ALL_AUDIO, make_checked, make_user
from tests.reviewapp.route_rules.rule import Rule


def is_member(conversation, user):
    return user is not None and user.team_id == conversation.team_id


def opened(conversation, user):
    """An audit that the caller has open and has played, if they are of its team."""
    if not Audit.objects.exists():
        auditor = user if is_member(conversation, user) else make_user()
        order_whole(make_user(Role.QA), conversation=released(conversation), auditor=auditor)
        hear(take_next(auditor))
    return [Audit.objects.first().pk]


def finished(conversation, user):
    """An audit of the caller's work, if they are of its team."""
    if not Audit.objects.exists():
        released(conversation, user if is_member(conversation, user) else None)
        draw(lead := make_user(Role.QA), 1)
        audit_next(lead)
    return [Audit.objects.first().pk]


def of_another(conversation, user):
    return finished(conversation, None)


def drawn(conversation, user):
    released(conversation)
    return [(Draw.objects.first() or draw(make_user(Role.QA), 1)).pk]


def ruling(conversation, user):
    return {"findings": [finding.pk for finding in Finding.objects.all()], "ruling": "amended"}


def own_conversation(conversation, user):
    is_other = user is not None and not is_member(conversation, user)
    return {"conversation": released(make_checked(user) if is_other else conversation).pk}


def effort(conversation, user):
    own_conversation(conversation, user)
    return {"hours": 1}


def scheme(conversation, user):
    return asdict(Scheme())


def nothing(conversation, user):
    return {}


RULES = {
    ("audits", "GET"): Rule(200),
    ("audit-plan", "GET"): Rule(200, Role.QA, body=effort),
    ("audit-draw", "POST"): Rule(302, Role.QA, body=effort, format="multipart"),
    ("audit-stop", "POST"): Rule(302, Role.QA, drawn),
    ("audit-whole", "POST"): Rule(302, Role.QA, body=own_conversation, format="multipart"),
    ("audit-settings", "POST"): Rule(302, Role.QA, body=scheme, format="multipart"),
    ("audit-next", "POST"): Rule(302),
    ("audit", "GET"): Rule(200, arguments=opened),
    ("audit-result", "GET"): Rule(200, arguments=finished),
    ("audit-rule", "POST"): Rule(302, Role.QA, finished, ruling, "multipart"),
    ("audit-withdraw", "POST"): Rule(302, Role.QA, finished),
    ("api-audits", "GET"): Rule(200, body=nothing),
    ("api-audits", "POST"): Rule(201, Role.QA, body=own_conversation),
    ("api-audit-plan", "GET"): Rule(200, Role.QA, body=effort),
    ("api-audit-draws", "GET"): Rule(200, Role.QA, body=nothing),
    ("api-audit-draws", "POST"): Rule(201, Role.QA, body=effort),
    ("api-audit-stop", "POST"): Rule(204, Role.QA, drawn),
    ("api-audit-settings", "GET"): Rule(200, Role.QA),
    ("api-audit-settings", "PUT"): Rule(200, Role.QA, body=scheme),
    ("api-audit-next", "POST"): Rule(200),
    ("api-audit", "GET"): Rule(200, arguments=finished),
    ("api-audit", "DELETE"): Rule(204, Role.QA, of_another),
    ("api-audit-rule", "POST"): Rule(200, Role.QA, finished, ruling),
    ("api-audit-sheet", "GET"): Rule(200, arguments=opened),
    ("api-audit-sheet", "PATCH"): Rule(
        204, arguments=opened, body=lambda *_: {"lines": [{"line": 0, "text": "Keep her on it."}]}
    ),
    ("api-audit-audio", "GET"): Rule(200, arguments=opened),
    ("api-audit-peaks", "GET"): Rule(200, arguments=opened),
    ("api-audit-played", "POST"): Rule(
        200, arguments=opened, body=lambda *_: {"ranges": ALL_AUDIO}
    ),
    ("api-audit-submit", "POST"): Rule(204, arguments=opened),
}

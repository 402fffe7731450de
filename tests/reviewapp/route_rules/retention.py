from reviewapp.accounts.models import Role
from reviewapp.retention.models import LegalHold
from tests.reviewapp.route_rules.rule import Rule


def clocks(conversation, user):
    return {"audio_days": 30, "text_days": 90, "labels_days": 90}


def of_the_team(conversation, user):
    return {"conversation": None, "reason": "Case 12"}


def ticked(conversation, user):
    return {"whole_team": "on", "reason": "Case 12"}


def legal_hold(conversation, user):
    placed = LegalHold.objects.create(
        team=conversation.team, reason="Quillfeather's case", placed_by=conversation.created_by
    )
    return [placed.pk]


def its_lines(conversation, user):
    return {"conversation": conversation.pk}


RULES = {
    ("retention", "GET"): Rule(200, Role.ADMIN),
    ("retention", "POST"): Rule(200, Role.ADMIN, body=clocks, format="multipart"),
    ("place-legal-hold", "POST"): Rule(302, Role.ADMIN, body=ticked, format="multipart"),
    ("lift-legal-hold", "POST"): Rule(302, Role.ADMIN, legal_hold),
    ("access-log", "GET"): Rule(200, Role.ADMIN, body=its_lines),
    ("api-retention", "GET"): Rule(200, Role.ADMIN),
    ("api-retention", "PUT"): Rule(200, Role.ADMIN, body=clocks),
    ("api-retention-preview", "GET"): Rule(200, Role.ADMIN, body=clocks),
    ("api-legal-holds", "GET"): Rule(200, Role.ADMIN),
    ("api-legal-holds", "POST"): Rule(201, Role.ADMIN, body=of_the_team),
    ("api-lift-legal-hold", "DELETE"): Rule(204, Role.ADMIN, legal_hold),
    ("api-deletion", "GET"): Rule(200, Role.ADMIN),
    ("api-access-log", "GET"): Rule(200, Role.ADMIN, body=its_lines),
    ("api-export-log", "GET"): Rule(200, Role.ADMIN, body=its_lines),
    ("api-log-forwarding", "GET"): Rule(200, Role.ADMIN),
}

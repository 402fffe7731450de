from django.db import transaction

from detector.entailment.card import SHIPPED_MODEL, read_card
from reviewapp.accounts.models import Role
from reviewapp.jobs.models import JobKind
from reviewapp.jobs.queueing import enqueue
from reviewapp.learning.exclusions import exclude_client
from reviewapp.learning.models import Run
from reviewapp.registry.model_files import add_version, storing_model
from tests.reviewapp.route_rules.rule import Rule


def a_version(conversation, user):
    with storing_model(SHIPPED_MODEL) as files, transaction.atomic():
        return [add_version(conversation.team_id, read_card(SHIPPED_MODEL), files).pk]


def a_run(conversation, user):
    fields = {"kind": "aligned", "seed": 1, "needed": {}}
    return [Run.objects.create(team=conversation.team, job=enqueue(JobKind.TRAIN), **fields).pk]


def an_exclusion(conversation, user):
    return [exclude_client("Quillfeather", conversation.created_by).pk]


def admins(status, arguments=None, **body):
    return Rule(status, Role.ADMIN, arguments, lambda conversation, user: body)


def button(arguments=None):
    return Rule(302, Role.ADMIN, arguments, lambda conversation, user: {}, "multipart")


RULES = {
    ("models", "GET"): admins(200),
    ("model", "GET"): admins(200, a_version),
    ("promote", "POST"): button(a_version),
    ("rollback", "POST"): button(),
    ("recheck-unreviewed", "POST"): button(),
    ("retrain", "POST"): button(),
    ("cancel-run", "POST"): button(a_run),
    ("retraining-rules", "POST"): button(),
    ("decide-proposal", "POST"): button(),
    ("exclude-client", "POST"): button(),
    ("lift-exclusion", "POST"): button(an_exclusion),
    ("never-train", "GET"): Rule(200),
    ("never-train", "POST"): Rule(302),
    ("api-models", "GET"): admins(200),
    ("api-model", "GET"): admins(200, a_version),
    ("api-promote", "POST"): admins(200, a_version, reason="A trial"),
    ("api-rollback", "POST"): admins(409),
    ("api-recheck-unreviewed", "POST"): admins(200),
    ("api-promotions", "GET"): admins(200),
    ("api-runs", "GET"): admins(200),
    ("api-runs", "POST"): admins(409),
    ("api-run", "GET"): admins(200, a_run),
    ("api-run-labels", "GET"): admins(200, a_run),
    ("api-cancel-run", "POST"): admins(200, a_run),
    ("api-retraining", "GET"): admins(200),
    ("api-retraining", "PATCH"): admins(200, needs_approval=True),
    ("api-labels", "GET"): admins(200),
    ("api-export-labels", "GET"): admins(200),
    ("api-conversation-labels", "GET"): Rule(200, Role.QA),
    ("api-never-train", "PUT"): Rule(200),
    ("api-exclusions", "GET"): admins(200),
    ("api-exclusions", "POST"): admins(201, client="Northside"),
    ("api-lift-exclusion", "DELETE"): admins(204, an_exclusion),
    ("api-proposals", "GET"): admins(200),
    ("api-dismiss-proposal", "POST"): admins(204, text="Zorbexa"),
}

from reviewapp.accounts import invitations, second_step
from reviewapp.accounts.models import Role, Token
from reviewapp.accounts.tokens import issue_token
from tests.live_site import PASSWORD
from tests.reviewapp.authenticator import code_for, turn_on
from tests.reviewapp.route_rules.rule import Rule


def scribe(conversation, user):
    return [conversation.created_by.pk]


def invitation(conversation, user):
    return [invitations.invite(None, conversation.team, "newcomer", "qa").invitation.pk]


def token(conversation, user):
    issue_token(user if user and user.team == conversation.team else conversation.created_by)
    return [Token.objects.latest("pk").pk]


def as_site_admin(conversation, user):
    if user:
        user.change(is_site_admin=True)
    return []


def with_second_step(conversation, user):
    if user:
        turn_on(user)
    return []


def first_code(conversation, user):
    return {"code": code_for(second_step.secret_of(second_step.begin(user))) if user else "0"}


def sending(**fields):
    return lambda conversation, user: fields


PASSWORD_ONLY = sending(password=PASSWORD)
NEW_TOKEN = {"name": "Records", "days": 30}
NEWCOMER = {"username": "newcomer", "role": "qa"}

RULES = {
    ("second-step", "GET"): Rule(302, None),
    ("second-step", "POST"): Rule(302, None),
    ("sso", "GET"): Rule(404, None),
    ("sso-callback", "GET"): Rule(404, None),
    ("join", "GET"): Rule(404, None),
    ("join", "POST"): Rule(404, None),
    ("account", "GET"): Rule(200),
    ("account", "POST"): Rule(200, body=sending(task="token", **NEW_TOKEN), format="multipart"),
    ("revoke-token", "POST"): Rule(302, arguments=token),
    ("people", "GET"): Rule(200, Role.ADMIN),
    ("people", "POST"): Rule(
        200, Role.ADMIN, body=sending(task="invite", **NEWCOMER), format="multipart"
    ),
    ("person", "GET"): Rule(200, Role.ADMIN, scribe),
    ("person", "POST"): Rule(302, Role.ADMIN, scribe, sending(task="deactivate"), "multipart"),
    ("withdraw-invitation", "POST"): Rule(302, Role.ADMIN, invitation),
    ("api-password", "PUT"): Rule(204, body=sending(password=PASSWORD, new_password=PASSWORD * 2)),
    ("api-second-step", "GET"): Rule(200),
    ("api-second-step", "POST"): Rule(201, body=PASSWORD_ONLY),
    ("api-second-step", "PUT"): Rule(200, body=first_code),
    ("api-second-step-off", "POST"): Rule(204, body=PASSWORD_ONLY),
    ("api-recovery-codes", "POST"): Rule(200, arguments=with_second_step, body=PASSWORD_ONLY),
    ("api-session", "GET"): Rule(200),
    ("api-session", "POST"): Rule(200),
    ("api-tokens", "GET"): Rule(200),
    ("api-tokens", "POST"): Rule(201, body=sending(**NEW_TOKEN)),
    ("api-token", "DELETE"): Rule(204, arguments=token),
    ("api-people", "GET"): Rule(200, Role.ADMIN),
    ("api-person", "GET"): Rule(200, Role.ADMIN, scribe),
    ("api-person", "PATCH"): Rule(200, Role.ADMIN, scribe, sending(role="qa")),
    ("api-person-tokens", "GET"): Rule(200, Role.ADMIN, scribe),
    ("api-unlock", "POST"): Rule(200, Role.ADMIN, scribe),
    ("api-reset-password", "POST"): Rule(201, Role.ADMIN, scribe),
    ("api-reset-second-step", "POST"): Rule(200, Role.ADMIN, scribe),
    ("api-invitations", "GET"): Rule(200, Role.ADMIN),
    ("api-invitations", "POST"): Rule(201, Role.ADMIN, body=sending(**NEWCOMER)),
    ("api-invitation", "DELETE"): Rule(204, Role.ADMIN, invitation),
    ("api-teams", "GET"): Rule(200, Role.ADMIN, as_site_admin),
    ("api-teams", "POST"): Rule(201, Role.ADMIN, as_site_admin, sending(name="Ward", admin="head")),
}

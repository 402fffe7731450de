"""Invitations, roles, teams, deactivating and tokens, by API and by command."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import StringIO
from threading import Barrier

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from reviewapp.accounts import people
from reviewapp.accounts.models import Invitation, Team, Token, User
from reviewapp.audits import auditing
from reviewapp.audits.assigning import order_whole, take_next
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import Conversation
from tests.auditing import hear, released
from tests.factories import api_client, make_checked, make_user, patch, post, reloaded, segments_of
from tests.live_site import PASSWORD
from tests.reviewapp.authenticator import turn_on
from tests.reviewapp.signing_in import browser_of, give_password, logged, who_is

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin(db):
    """The site's first, and so a site admin."""
    return make_user("admin")


@pytest.fixture
def as_admin(admin):
    return api_client(admin)


@pytest.fixture
def command(monkeypatch):
    # SQLite will not start on migrations inside a test's transaction.
    monkeypatch.setattr("reviewapp.accounts.management.commands.user.migrate", lambda: None)

    def run(*arguments):
        output = StringIO()
        call_command("user", *map(str, arguments), stdout=output, stderr=StringIO())
        return output.getvalue().strip()

    return run


def change(client, person, **fields):
    return client.patch(f"/api/v1/people/{person.pk}/", fields, format="json")


def follow(link, password=PASSWORD):
    """The name that the link has signed a new browser in under, or None."""
    client = Client()
    client.post(link, {"password1": password, "password2": password})
    return who_is(client)


def with_key(key):
    return APIClient(HTTP_AUTHORIZATION=f"Token {key}")


def test_an_invitation_makes_one_account_and_a_weak_password_does_not_use_it_up(admin, as_admin):
    link = post(as_admin, "invitations", username="ann", role="qa").json()["url"]
    assert link.partition("=")[2] not in str(Invitation.objects.values().get())
    assert [follow(link, "password"), follow(link), follow(link)] == [None, "ann", None]
    assert User.objects.filter(username="ann", role="qa", team=admin.team).exists()
    assert logged(team=admin.team) == ["invite", "add_user", "sign_in"]


@pytest.mark.parametrize(
    "end",
    [
        lambda api, sender: Invitation.objects.update(expires_at=timezone.now()),
        lambda api, sender: api.delete(f"/api/v1/invitations/{Invitation.objects.get().pk}/"),
        lambda api, sender: post(api, "invitations", username="Ann", role="scribe"),
        lambda api, sender: change(api, sender, is_active=False),
        lambda api, sender: change(api, sender, role="qa"),
    ],
    ids=["expired", "withdrawn", "invited again", "sender deactivated", "sender demoted"],
)
def test_an_invitation_can_stop_working(as_admin, end):
    sender = make_user("admin")
    link = post(api_client(sender), "invitations", username="ann", role="admin").json()["url"]
    end(as_admin, sender)
    assert follow(link) is None


def test_an_invitation_never_opens_an_account_that_exists(as_admin):
    link = post(as_admin, "invitations", username="late", role="admin").json()["url"]
    other = make_user(team="Other")
    for name in (other.username.upper(), "<b>", "two words", "x" * 151):
        assert post(as_admin, "invitations", username=name, role="qa").status_code == 400
    other.change(username="late")
    assert follow(link, "another long password") is None


def test_the_last_admin_cannot_be_removed(admin, as_admin, command):
    make_user("admin", team="Other")
    for removal in ({"role": "qa"}, {"is_active": False}):
        assert change(as_admin, admin, **removal).json()["code"] == "last_admin"
    for removal in (["deactivate", admin], ["change", admin, "--team", "Other"]):
        with pytest.raises(CommandError, match="last admin"):
            command(*removal)
    change(as_admin, make_user(), role="admin")
    assert change(as_admin, admin, role="qa").json()["role"] == "qa"
    assert as_admin.get("/api/v1/people/").status_code == 403


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_remove_each_other_at_once():
    both, together = [make_user("admin"), make_user("admin")], Barrier(2)

    def deactivate(person):
        together.wait()
        try:
            people.set_active(None, person, False)
        except ConflictError:
            return "refused"
        finally:
            connection.close()
        return "done"

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(deactivate, both)) == ["done", "refused"]


def test_deactivating_ends_every_way_in_for_good_and_hands_the_work_on(as_admin, scribe, api):
    browser, conversation = browser_of(scribe), make_checked(scribe)
    patch(api, segments_of(api, conversation)[0], "Keep her on the Symbicort.")
    Conversation.objects.update(assigned_to=scribe)
    change(as_admin, scribe, is_active=False)
    assert who_is(api) is None
    assert give_password(Client(), scribe).status_code == 200

    assert (reloaded(conversation).holder, reloaded(conversation).assigned_to) == (None, None)
    colleague = api_client(make_user())
    kept = segments_of(colleague, conversation)[0]
    assert kept["text"] == "Keep her on the Symbicort."
    assert patch(colleague, kept, "Keep her on Symbicort.").status_code == 200

    change(as_admin, scribe, is_active=True)
    assert (who_is(browser), who_is(api)) == (None, None)
    assert who_is(browser_of(scribe)) == scribe.username
    assert logged(subject=scribe, via="token") == ["revoke_token", "deactivate", "reactivate"]


def test_a_leavers_audit_goes_to_someone_else_with_its_corrections(admin, scribe):
    audits = {}
    for auditor in (make_user("qa"), make_user("qa")):
        order_whole(admin, conversation=released(make_checked(scribe)), auditor=auditor)
        audits[auditor] = take_next(auditor)
    (idle, untouched), (busy, corrected) = audits.items()
    auditing.save_lines(corrected.pk, busy, {0: "Keep her on the Symbicort."})
    hear(corrected)
    for leaver in (idle, busy):
        people.set_active(None, leaver, False)
    assert take_next(admin) == untouched
    taken = take_next(make_user("qa"))
    assert (taken, taken.played) == (corrected, [])
    assert "Symbicort" in str(taken.lines)


def test_resetting_a_password_ends_all_that_it_gave_but_keeps_the_second_step(
    as_admin, scribe, api
):
    browser = browser_of(scribe)
    links = [post(as_admin, f"people/{scribe.pk}/reset-password").json()["url"] for _ in range(2)]
    assert (who_is(browser), who_is(api), who_is(browser_of(scribe))) == (None, None, None)
    assert [follow(link) for link in links] == [None, scribe.username]

    turn_on(scribe)
    assert follow(post(as_admin, f"people/{scribe.pk}/reset-password").json()["url"]) is None
    post(as_admin, f"people/{scribe.pk}/reset-second-step")
    assert who_is(browser_of(scribe)) == scribe.username


def test_no_admin_can_reset_their_way_into_a_site_admins_account(admin):
    other = api_client(make_user("admin"))
    for reset in ("reset-password", "reset-second-step"):
        assert post(other, f"people/{admin.pk}/{reset}").status_code == 403
    change(other, admin, role="qa")
    assert not change(other, admin, role="admin").json()["is_site_admin"]


def test_a_site_admin_starts_a_team_and_then_has_no_way_into_it(as_admin):
    assert post(api_client(make_user("admin")), "teams", name="Ward", admin="a").status_code == 403
    links = [post(as_admin, "teams", name="Ward", admin=name).json()["url"] for name in ("a", "b")]
    assert [follow(link) for link in links] == [None, "b"]

    head = User.objects.get(username="b", role="admin", team__name="Ward", is_site_admin=False)
    assert post(as_admin, "teams", name="ward", admin="c").status_code == 400
    assert post(as_admin, f"people/{head.pk}/reset-password").status_code == 404
    assert change(as_admin, make_user(), team=head.team_id).status_code == 400
    teams = as_admin.get("/api/v1/teams/").json()["results"]
    assert [(team["name"], team["people"]) for team in teams] == [("Default", 3), ("Ward", 1)]


def test_a_team_that_everybody_has_left_cannot_be_started_again(as_admin, command):
    last = make_user(team="Ward")
    make_checked(last)
    command("change", last, "--team", "Default")
    assert post(as_admin, "teams", name="Ward", admin="heir").status_code == 400


def test_a_refused_first_admin_leaves_no_team(admin, as_admin):
    assert "admin" in post(as_admin, "teams", name="Ward", admin=str(admin)).json()["fields"]
    assert Team.objects.count() == 1


def test_someone_from_a_team_with_no_admin_can_move_to_run_another(scribe, command):
    command("change", scribe, "--role", "admin", "--team", "Ward")
    assert f"{scribe}\tadmin\tWard" in command("list")


def test_an_operator_moves_someone_who_takes_no_way_in_along(as_admin, scribe, command):
    link = post(as_admin, f"people/{scribe.pk}/reset-password").json()["url"]
    key = command("token", scribe)
    command("change", scribe, "--team", "Ward", "--role", "qa")
    assert (follow(link), who_is(with_key(key))) == (None, None)
    assert f"{scribe}\tqa\tWard" in command("list")
    assert logged("team__name", "via", action="change_team") == [
        ("Default", "command"),
        ("Ward", "command"),
    ]


def test_an_operator_can_get_anyone_back_in(admin, command):
    turn_on(admin)
    assert "second step" in command("list")
    command("reset-second-step", admin)
    for _ in range(5):
        give_password(Client(), admin, "wrong")
    assert "locked" in command("list")
    command("unlock", admin)
    assert who_is(browser_of(admin)) == admin.username
    assert follow(command("reset-password", admin)) == admin.username
    assert follow(command("invite", "ann", "--team", "Ward")) == "ann"


def test_the_author_of_imported_reviews_is_no_person(admin, as_admin):
    author = User.objects.create(username="Imported review", team=admin.team, is_active=False)
    assert as_admin.get("/api/v1/people/").json()["count"] == 1
    assert change(as_admin, author, is_active=True).status_code == 404


def test_a_token_shows_its_key_once_then_its_last_use_and_can_be_revoked(scribe):
    browser = browser_of(scribe)
    made = browser.post("/api/v1/tokens/", {"name": "Records"}, "application/json").json()
    assert Token.objects.get().expires_at - timezone.now() > timedelta(days=89)
    assert (made["token"]["last_used_at"], who_is(with_key(made["key"]))) == (None, str(scribe))
    assert browser.get("/api/v1/tokens/").json()["results"][0]["last_used_at"]
    for address in ("/api/v1/tokens/", "/accounts/me/"):
        assert made["key"] not in browser.get(address).text

    url = f"/api/v1/tokens/{made['token']['id']}/"
    assert api_client(make_user("qa")).delete(url).status_code == 404
    assert browser.delete(url).status_code == 204
    assert who_is(with_key(made["key"])) is None
    assert logged(subject=scribe) == ["issue_token", "revoke_token"]


def test_a_token_cannot_make_one_that_outlives_it(scribe, command):
    key = command("token", scribe, "--days", "2", "--label", "Short")
    post(with_key(key), "tokens", name="Longer", days=365)
    assert Token.objects.get(name="Longer").expires_at < timezone.now() + timedelta(2, minutes=10)


def test_an_operator_revokes_one_token_or_all(scribe, command):
    keys = [command("token", scribe) for _ in range(3)]
    command("revoke", scribe, "--token", command("tokens", scribe).split()[0])
    assert [bool(who_is(with_key(key))) for key in keys] == [True, True, False]
    command("revoke", scribe)
    assert not Token.objects.exists()
    with pytest.raises(CommandError, match="from 1 to 365"):
        command("token", scribe, "--days", "0")


def test_markup_in_the_names_of_teams_and_tokens_stays_text(admin):
    browser, markup = browser_of(admin), "<img src=x>"
    pages = [
        browser.post("/settings/people/", {"task": "team", "name": markup, "admin": "ann"}),
        browser.post("/accounts/me/", {"task": "token", "name": markup, "days": 7}),
        browser.get(f"/settings/people/{admin.pk}/"),
    ]
    pages.append(Client().get(pages[0].context["link"].url))
    for page in pages:
        assert "&lt;img src=x&gt;" in page.text
        assert markup not in page.text

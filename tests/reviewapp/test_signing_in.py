"""Passwords, lock-out, the second step and idle sign-out."""

import time
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django_otp.plugins.otp_static.models import StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from reviewapp.accounts import people
from reviewapp.accounts.keys import unsent_key
from tests.factories import api_client, make_checked, make_user, post
from tests.live_site import PASSWORD
from tests.reviewapp.authenticator import code_for, turn_on
from tests.reviewapp.signing_in import LOGIN, browser_of, give_password, logged, who_is

pytestmark = pytest.mark.django_db

CODE = "/accounts/second-step/"
SESSION = "/api/v1/me/session/"
AS_A_PAGE = {"Accept": "text/html,*/*"}


@pytest.fixture
def no_pause(settings):
    """Otherwise a wrong code makes the next try wait."""
    settings.OTP_TOTP_THROTTLE_FACTOR = settings.OTP_STATIC_THROTTLE_FACTOR = 0


def fail(user, times, address="127.0.0.1"):
    return [give_password(Client(), user, "wrong", address).status_code for _ in range(times)]


def leave_idle(client, minutes):
    session = client.session
    session["active_at"] -= minutes * 60
    session.save()


@pytest.mark.parametrize("field", ["username", "login"])
def test_the_name_goes_in_either_field(client, scribe, field):
    assert client.post(LOGIN, {field: scribe.username, "password": PASSWORD})["Location"] == "/"
    assert who_is(client) == scribe.username


def test_signing_in_leads_back_only_to_our_own_pages_and_only_whoever_was_there(scribe):
    def lands(query):
        return give_password(Client(), scribe, url=f"{LOGIN}?{query}")["Location"]

    assert lands(f"next=/conversations/7/&was={scribe.pk}") == "/conversations/7/"
    assert lands(f"next=/conversations/7/&was={scribe.pk + 1}") == "/"
    assert lands("next=//elsewhere.example.org/") == "/"


def test_five_failures_lock_a_name_at_that_address_and_nobody_else(client, scribe):
    colleague = make_user()
    assert fail(scribe, 5) == [200, 200, 200, 200, 429]
    assert give_password(client, scribe).status_code == 429
    assert who_is(client) is None
    assert logged("subject", action="lock_out") == [scribe.pk]
    assert give_password(Client(), colleague).status_code == 302
    assert give_password(Client(), scribe, address="10.0.0.2").status_code == 302


def test_guesses_from_many_addresses_lock_the_name_everywhere(scribe):
    for host in range(25):
        fail(scribe, 2, f"10.0.1.{host}")
    assert give_password(Client(), scribe, address="10.0.2.1").status_code == 429


def test_a_lock_lifts_in_time_or_by_an_admin(scribe):
    fail(scribe, 5)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert give_password(Client(), scribe).status_code == 302

    fail(scribe, 5)
    admin = api_client(make_user("admin"))
    assert admin.get(f"/api/v1/people/{scribe.pk}/").json()["is_locked"]
    assert not post(admin, f"people/{scribe.pk}/unlock").json()["is_locked"]
    assert give_password(Client(), scribe).status_code == 302


def test_an_unknown_name_is_answered_like_a_known_one_and_is_kept_nowhere(caplog):
    assert fail("Quillfeather", 5) == [200, 200, 200, 200, 429]
    assert "Quillfeather" not in f"{AccessAttempt.objects.values()[0]} {logged('detail')}"
    assert "Quillfeather" not in caplog.text


def test_guessing_the_password_from_a_session_is_locked_out_too(api):
    guess = {"password": "wrong", "new_password": "another long password"}
    answers = [api.put("/api/v1/me/password/", guess, format="json") for _ in range(5)]
    assert [answer.status_code for answer in answers] == [400, 400, 400, 400, 429]
    assert answers[-1].json()["code"] == "locked_out"


def test_changing_a_password_signs_out_only_the_other_browsers(scribe):
    here, elsewhere, new = browser_of(scribe), browser_of(scribe), "another long password"
    form = {"task": "password", "password": PASSWORD, "password1": new, "password2": new}
    for wrong in ({"password": "wrong"}, {"password2": "x"}, {"password1": "1", "password2": "1"}):
        assert here.post("/accounts/me/", form | wrong).status_code == 400
    assert here.post("/accounts/me/", form).status_code == 302
    assert (who_is(here), who_is(elsewhere)) == (scribe.username, None)
    assert give_password(Client(), scribe, new).status_code == 302


def test_with_a_second_step_the_password_alone_opens_nothing(client, scribe):
    secret, _ = turn_on(scribe)
    assert give_password(client, scribe, url=f"{LOGIN}?next=/audits/")["Location"] == CODE
    assert who_is(client) is None
    assert "secret" not in client.get(CODE).context
    assert client.post(CODE, {"code": code_for(secret, 1)})["Location"] == "/audits/"
    assert who_is(client) == scribe.username


def test_each_code_works_once(scribe, no_pause):
    secret, recovery_codes = turn_on(scribe)
    for code in (code_for(secret, 1), f" {recovery_codes[0].upper()}"):
        answers = [browser_of(scribe).post(CODE, {"code": code}).status_code for _ in range(2)]
        assert answers == [302, 200]


def test_what_is_stored_of_a_recovery_code_signs_nobody_in(scribe):
    turn_on(scribe)
    stored = StaticToken.objects.first().token
    assert browser_of(scribe).post(CODE, {"code": stored}).status_code == 200


def test_wrong_codes_lock_out_although_the_password_is_right(scribe, no_pause):
    secret, _ = turn_on(scribe)
    waiting = browser_of(scribe)
    answers = [browser_of(scribe).post(CODE, {"code": "wrong!"}).status_code for _ in range(5)]
    assert answers == [200, 200, 200, 200, 429]
    assert waiting.post(CODE, {"code": code_for(secret, 1)}).status_code == 429
    assert who_is(waiting) is None


def test_each_wrong_code_lengthens_the_pause_before_the_next(scribe):
    secret, _ = turn_on(scribe)
    client = browser_of(scribe)
    client.post(CODE, {"code": "wrong!"})
    TOTPDevice.objects.update(throttling_failure_count=F("throttling_failure_count") + 10)
    assert "before the next try" in client.post(CODE, {"code": code_for(secret, 1)}).text
    people.unlock(None, scribe)
    assert client.post(CODE, {"code": code_for(secret, 1)}).status_code == 302


def test_a_sign_in_that_is_halfway_ends_with_the_password(scribe):
    secret, _ = turn_on(scribe)
    client = browser_of(scribe)
    people.reset_password(None, scribe)
    assert client.post(CODE, {"code": code_for(secret, 1)})["Location"] == LOGIN


def test_a_site_that_requires_a_second_step_has_it_set_up_before_any_session(scribe, settings):
    settings.EARMARK_REQUIRE_SECOND_STEP = True
    client = browser_of(scribe)
    secret = client.get(CODE).context["secret"]
    assert client.post(CODE, {"code": "wrong!"}).context["form"].errors
    assert who_is(client) is None
    assert len(client.post(CODE, {"code": code_for(secret)}).context["codes"]) == 10
    assert who_is(client) == scribe.username


def test_the_second_step_is_turned_on_and_off_by_api_with_the_password(scribe, api):
    assert post(api, "me/second-step", password="wrong").status_code == 400
    secret = post(api, "me/second-step", password=PASSWORD).json()["secret"]
    assert who_is(browser_of(scribe)) == scribe.username
    first = api.put("/api/v1/me/second-step/", {"code": code_for(secret)}, format="json").json()
    assert post(api, "me/second-step", password=PASSWORD).status_code == 409
    post(api, "me/recovery-codes", password=PASSWORD)
    assert browser_of(scribe).post(CODE, {"code": first["recovery_codes"][0]}).status_code == 200
    post(api, "me/second-step/off", password=PASSWORD)
    assert who_is(browser_of(scribe)) == scribe.username
    assert logged(user=scribe, subject=scribe, via="token") == [
        "failed_sign_in",
        "add_second_step",
        "new_recovery_codes",
        "remove_second_step",
    ]


def test_an_idle_session_is_ended_by_the_server(scribe):
    program, person = browser_of(scribe), browser_of(scribe)
    for client in (program, person):
        leave_idle(client, 15)
    assert program.post(SESSION).status_code == 401
    assert person.get("/", headers=AS_A_PAGE)["Location"].startswith(LOGIN)
    assert logged("user", action="idle_sign_out") == [scribe.pk] * 2


@pytest.mark.parametrize(
    ("method", "path", "headers", "counts"),
    [
        ("get", "/", AS_A_PAGE, True),
        ("post", SESSION, {}, True),
        ("post", "/api/v1/conversations/{pk}/claim/", {}, True),
        ("post", "/api/v1/conversations/{pk}/finish-never/", {}, False),
        ("get", SESSION, {}, False),
        ("get", "/api/v1/conversations/{pk}/result/", {}, False),
        ("post", "/", {"Accept": "*/*"}, False),
    ],
    ids=["a page", "a sign of life", "a write", "a failure", "asking", "polling", "redrawing"],
)
def test_work_counts_as_activity_and_polling_does_not(scribe, method, path, headers, counts):
    client = browser_of(scribe)
    path = path.format(pk=make_checked(scribe).pk) if "{" in path else path
    leave_idle(client, 10)
    getattr(client, method)(path, headers=headers)
    assert (client.get(SESSION).json()["seconds_left"] > 5 * 60) == counts


def test_activity_never_moves_the_end_of_the_twelve_hours(scribe):
    client = browser_of(scribe)
    ends_at = client.session.get_expiry_date()
    client.post(SESSION)
    assert client.session.get_expiry_date() == ends_at
    assert ends_at.timestamp() == pytest.approx(time.time() + 12 * 3600, abs=600)


def test_a_busy_session_or_token_is_not_written_on_each_request(scribe, api):
    client = browser_of(scribe)
    with CaptureQueriesContext(connection) as queries:
        client.get("/accounts/me/", headers=AS_A_PAGE)
        api.get("/api/v1/me/")
    assert [query for query in queries if not query["sql"].startswith("SELECT")] == []


def test_the_key_to_unsent_edits_is_one_persons_for_one_conversation(scribe):
    colleague, first, second = make_user(), make_checked(scribe), make_checked(scribe)
    colleague.change(browser_secret=scribe.browser_secret)  # as on an upgraded site

    def key(user, conversation):
        page = browser_of(user).get(f"/conversations/{conversation.pk}/")
        return page.context["workspace"]["unsent_key"]

    keys = [key(scribe, first), key(scribe, second), key(colleague, first)]
    assert len(set(keys)) == 3
    people.reset_password(None, scribe)
    assert unsent_key(scribe, f"conversation {first.pk}") == keys[0]

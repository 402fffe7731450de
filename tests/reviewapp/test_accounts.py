import logging
from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp.accounts.models import AccessEvent, Role, Token, User
from reviewapp.accounts.tokens import issue_token
from reviewapp.accounts.users import first_admin_link
from reviewapp.common.logs import PrivateFormatter
from tests.factories import make_checked, make_user, patch, segments_of
from tests.live_site import PASSWORD

pytestmark = pytest.mark.django_db

LIST = "/api/v1/conversations/"


def sign_up(client, link, name="first", password=PASSWORD):
    return client.post(link, {"username": name, "password1": password, "password2": password})


def test_the_link_makes_one_admin_and_signs_them_in(client):
    link = first_admin_link()
    assert sign_up(client, link)["Location"] == "/"
    assert client.get("/").status_code == 200
    assert sign_up(client, link, "second").status_code == 404
    assert list(User.objects.values_list("username", "role")) == [("first", Role.ADMIN)]
    assert first_admin_link() is None


def test_a_wrong_link_or_a_weak_password_makes_nobody(client):
    assert sign_up(client, first_admin_link() + "x").status_code == 404
    assert sign_up(client, first_admin_link(), password="password").context["form"].errors
    assert not User.objects.exists()


def test_a_token_is_not_stored(scribe):
    key = issue_token(scribe)
    assert key not in str(Token.objects.values().get())


@pytest.mark.parametrize(
    "revoke",
    [
        lambda: Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda: User.objects.update(is_active=False),
        lambda: Token.objects.all().delete(),
    ],
    ids=["expired", "deactivated", "revoked"],
)
def test_a_token_can_stop_working(api, revoke):
    assert api.get(LIST).status_code == 200
    revoke()
    assert api.get(LIST).status_code == 401


def test_sign_ins_are_logged_whether_or_not_they_succeed(client):
    user = make_user()
    client.post("/accounts/login/", {"username": user.username, "password": "wrong"})
    client.post("/accounts/login/", {"username": user.username, "password": PASSWORD})
    events = AccessEvent.objects.order_by("pk").values_list("action", "user")
    assert list(events) == [("failed_sign_in", None), ("sign_in", user.pk)]


def test_reads_and_exports_are_logged_but_not_each_seek(scribe, api):
    conversation = make_checked(scribe)
    patch(api, segments_of(api, conversation)[0], "Changed.")
    for route in ["audio/", "audio/", "export/?to=txt", "export/?to=txt"]:
        api.get(f"{LIST}{conversation.pk}/{route}")
    events = AccessEvent.objects.filter(user=scribe, conversation_id=conversation.pk)
    actions = events.order_by("pk").values_list("action", flat=True)
    assert list(actions) == ["read", "edit", "listen", "export", "export"]


def test_a_logged_exception_gives_its_place_and_type_but_not_its_message():
    patient = "Quillfeather"
    try:
        try:
            int(patient)
        except ValueError as error:
            raise KeyError(patient) from error
    except KeyError as error:
        record = logging.makeLogRecord({"exc_info": (KeyError, error, error.__traceback__)})
    logging.Formatter().format(record)
    line = PrivateFormatter().format(record)
    assert patient not in line
    assert all(part in line for part in ["ValueError", "KeyError", __file__])

from urllib.parse import parse_qs, urlsplit

import pytest
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from reviewapp.accounts import configuration, people
from reviewapp.accounts.models import User
from reviewapp.accounts.users import first_admin_link
from reviewapp.operations.doctor import services
from tests.factories import api_client, make_user, post
from tests.identity_provider import authorise, environment_for, running_provider
from tests.ports import free_ports
from tests.reviewapp.signing_in import browser_of, logged, who_is

pytestmark = pytest.mark.django_db

LEADS = "CN=Leads,OU=Groups,DC=example,DC=org"
GROUPS = f"scribes=scribe; {LEADS}=QA; ward-admins = admin@Ward 7;"


@pytest.fixture(scope="module")
def issuer():
    with running_provider(settings.EARMARK_URL) as issuer:
        yield issuer


@pytest.fixture(autouse=True)
def configure(issuer, settings, monkeypatch):
    def read(**changes):
        changes = {f"EARMARK_OIDC_{name}": value for name, value in changes.items()}
        for name, value in (environment_for(issuer, GROUPS) | changes).items():
            monkeypatch.setenv(name, value)
        settings.EARMARK_OIDC = configuration.read_provider()

    read()
    return read


def way_back(client, groups, subject="1", query="", **claims):
    there = client.get(f"/accounts/sso/?{query}")["Location"]
    return authorise(there, subject, **{"groups": groups, "preferred_username": "ann"} | claims)


def sign_on(*arguments, **options):
    client = Client()
    client.answer = client.get(way_back(client, *arguments, **options))
    return client


def place_of(name):
    return User.objects.values_list("role", "team__name").get(username=name)


def test_groups_give_the_role_and_the_team_at_each_sign_in():
    first = sign_on(["canteen", "scribes"], query="next=/audits/")
    assert (first.answer["Location"], place_of("ann")) == ("/audits/", ("scribe", "Default"))
    sign_on(["scribes", LEADS])
    assert place_of("ann") == ("qa", "Default")
    moved = sign_on("ward-admins", preferred_username="renamed")
    assert (who_is(first), who_is(moved), place_of("ann")) == (None, "ann", ("admin", "Ward 7"))
    assert logged("detail", action="change_role") == ["scribe to qa", "qa to admin"]


def test_a_role_in_one_team_gives_nothing_in_another():
    sign_on(["ward-admins", "scribes"])
    assert place_of("ann") == ("scribe", "Default")


@pytest.mark.parametrize("groups", [[], ["canteen"], None, "all-scribes", {"scribes": 1}])
def test_someone_in_no_mapped_group_gets_no_account(groups):
    client = sign_on(groups)
    assert (client.answer.status_code, who_is(client)) == (403, None)
    assert not User.objects.exists()


def test_losing_every_group_ends_sessions_and_tokens():
    earlier, token = sign_on(["scribes"]), api_client(User.objects.get())
    assert [who_is(client) for client in (sign_on([]), earlier, token)] == [None] * 3


@pytest.mark.parametrize("groups", [[], ["scribes"]])
def test_groups_demote_even_the_last_admin_and_the_first_link_stays_dead(client, groups):
    link = first_admin_link()
    sign_on(["ward-admins"])
    sign_on(groups)
    assert User.objects.get().role == "scribe"
    assert (client.get(link).status_code, first_admin_link()) == (404, None)
    assert [finding.items for finding in services.admins()] == [(place_of("ann")[1],)]


def test_after_a_sign_out_the_provider_is_told_to_ask_again():
    client = sign_on(["scribes"])
    assert "prompt" not in client.get("/accounts/sso/")["Location"]
    client.post("/accounts/logout/")
    assert "prompt=login" in client.get("/accounts/sso/")["Location"]
    client.get(way_back(client, ["scribes"]))
    assert who_is(client) == "ann"


def test_a_deactivated_person_stays_out_whatever_their_groups():
    sign_on(["scribes"])
    people.set_active(None, User.objects.get(), False)
    assert "deactivated" in sign_on([LEADS]).answer.text


def test_a_matching_name_or_address_takes_over_no_account():
    local = make_user("admin")
    local.change(username="Ann", email="ann@example.org")
    names = [who_is(sign_on(["scribes"], subject, email=local.email)) for subject in "12"]
    assert names == ["ann-2", "ann-3"]
    assert (who_is(browser_of(local)), place_of("Ann")) == ("Ann", ("admin", "Default"))


def test_no_admin_can_give_such_an_account_a_password_or_a_role():
    sign_on(["scribes"])
    pk, admin = User.objects.get().pk, api_client(make_user("admin"))
    assert post(admin, f"people/{pk}/reset-password").status_code == 409
    assert admin.patch(f"/api/v1/people/{pk}/", {"role": "qa"}, format="json").status_code == 409
    assert post(admin, "teams", name="ward 7", admin="early").status_code == 400


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(client):
    url = way_back(client, ["scribes"])
    assert [each.get(url).status_code for each in (Client(), client, client)] == [400, 302, 400]


def test_an_id_token_made_for_another_sign_in_is_refused(client):
    there = client.get("/accounts/sso/")["Location"]
    (nonce,) = parse_qs(urlsplit(there).query)["nonce"]
    other = authorise(there.replace(nonce, "another"), "1", groups=["scribes"])
    assert client.get(other).status_code == 400
    assert not User.objects.exists()


def test_the_provider_is_told_not_to_rely_on_a_sign_in_from_before_the_idle_time(client):
    there = client.get("/accounts/sso/")["Location"]
    assert parse_qs(urlsplit(there).query)["max_age"] == ["900"]


@pytest.mark.parametrize("place", ["id_token", "userinfo"])
def test_groups_are_found_wherever_the_provider_puts_them(place):
    assert who_is(sign_on(["scribes"], only_in=place)) == "ann"


def test_a_wrong_client_secret_is_named_to_the_person_and_in_the_log(configure, caplog):
    configure(CLIENT_SECRET="wrong")
    assert "invalid_client" in sign_on(["scribes"]).answer.text
    assert "invalid_client" in caplog.text


def test_a_provider_that_is_down_is_named_and_passwords_still_work(client, configure):
    configure(ISSUER=f"http://127.0.0.1:{free_ports(1)[0]}")
    answer = client.get("/accounts/sso/")
    assert (answer.status_code, "could not reach" in answer.text) == (502, True)
    assert who_is(browser_of(make_user()))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"CLIENT_SECRET": ""}, "needs EARMARK_OIDC_CLIENT_SECRET"),
        ({"ISSUER": "http://login.example.org"}, "https"),
        ({"GROUPS": "scribes=boss"}, "'scribes=boss'"),
        ({"GROUPS": "scribes"}, "GROUP=ROLE"),
        ({"GROUPS": "scribes=scribe,leads=qa"}, "semicolons"),
    ],
)
def test_a_mistake_in_the_set_up_is_named_at_the_start(configure, change, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        configure(**change)

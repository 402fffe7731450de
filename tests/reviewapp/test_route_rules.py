"""Every route, as a stranger, as each role and as another team."""

from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.core.files.base import ContentFile
from django.urls import URLResolver, get_resolver, reverse
from rest_framework.test import APIClient

from reviewapp.accounts.models import Role
from reviewapp.registry.forms import KINDS
from reviewapp.registry.vocabulary import add_term
from reviewapp.review import questions
from tests.factories import (
    ALL_AUDIO,
    api_client,
    flag,
    make_checked,
    make_user,
    upload_files,
)
from tests.reviewapp import route_rules

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
SECRETS = ["twice daily", "Quillfeather"]


RULES = {
    pair: rule
    for module in iter_modules(route_rules.__path__)
    for pair, rule in getattr(
        import_module(f"{route_rules.__name__}.{module.name}"), "RULES", {}
    ).items()
}


def all_routes(resolver=None):
    for entry in (resolver or get_resolver()).url_patterns:
        yield from all_routes(entry) if isinstance(entry, URLResolver) else [entry]


ROUTES = {route.name: route for route in all_routes()}


@pytest.fixture
def conversation(db):
    return make_checked(make_user(), flags={0: [flag(4, 2)]}, patient="Quillfeather")


def url_pattern(name):
    return get_resolver().reverse_dict[name][1]


def has_object(name):
    return "(?P<" in url_pattern(name)


def subject_of(name, conversation):
    segment = conversation.segments.first()
    if name.endswith("remove-term"):
        return add_term(conversation.created_by.team_id, "Quillfeather", KINDS["Anatomy"])
    if name == "api-answer":
        return questions.ask(segment, conversation.created_by, "qa", "Is it twice daily?")
    return segment if "segments/" in url_pattern(name) else conversation


def review_fields(name, conversation):
    """One body that is sound for each route of a review."""
    first, second = conversation.segments.all()[:2]
    return {
        "text": "Keep her on it.",
        "version": 1,
        "edits": [{"segment": first.pk, "version": 1, "text": ""}],
        "at": 2,
        "next": second.pk,
        "next_version": 1,
        "revision": None,
        "ranges": ALL_AUDIO,
        "played": ALL_AUDIO,
        "word_ids": [1],
        "decision": "keep",
        "confirmed": True,
        "reason": "no_audio",
        "to": None if name == "api-assign" else "qa",
        "ids": [conversation.pk],
        "expansions": {},
        "prefix": "sym",
    }


def settings_fields():
    """One body that is sound for each route of the settings."""
    return {
        "sensitivity": "high",
        "text": "Zorbexa",
        "group": "Anatomy",
        "file": ContentFile(b"Zorbexa", "terms.txt"),
        "term-text": "Zorbexa",
        "term-kind": "Anatomy",
        "list-text": "Zorbexa",
        "list-kind": "Anatomy",
    }


def client_for(user, name):
    client = api_client(user) if user and name.startswith("api-") else APIClient()
    if user and not name.startswith("api-"):
        client.force_login(user)
    return client


def address(name, rule, user, conversation):
    if rule.arguments:
        return reverse(name, args=rule.arguments(conversation, user))
    return reverse(name, args=[subject_of(name, conversation).pk] if has_object(name) else [])


def ask(user, name, method, conversation):
    client, rule = client_for(user, name), RULES[name, method]
    url = address(name, rule, user, conversation)
    send = getattr(client, method.lower())
    if rule.body:
        form = {} if method == "GET" else {"format": rule.format}
        return send(url, rule.body(conversation, user), **form)
    if method == "GET":
        return send(url, {"id": conversation.pk, "since": 0})
    if name in ("upload", "api-conversations"):
        return send(url, upload_files(), format="multipart")
    if url.startswith("/settings/") or name == "api-add-terms":
        return send(url, settings_fields(), format="multipart")
    if name in ("api-settings", "api-vocabulary"):
        return send(url, settings_fields() | {"file": None}, format="json")
    return send(url, review_fields(name, conversation), format="json")


def assert_tells_nothing(response):
    assert not any(secret.encode() in response.getvalue() for secret in SECRETS)


def test_every_route_has_a_rule():
    assert sorted(route.name for route in all_routes()) == sorted({name for name, _ in RULES})


@pytest.mark.parametrize("name", ROUTES)
def test_a_method_without_a_rule_is_refused(name, conversation):
    admin = make_user(Role.ADMIN)
    rule = next(rule for (its_name, _), rule in RULES.items() if its_name == name)
    client, url = client_for(admin, name), address(name, rule, admin, conversation)
    for method in METHODS:
        assert (name, method) in RULES or client.generic(method, url).status_code == 405, method


@pytest.mark.parametrize(("name", "method"), RULES)
def test_a_stranger_reaches_only_what_is_public(name, method, conversation):
    rule, response = RULES[name, method], ask(None, name, method, conversation)
    if rule.role is None:
        assert response.status_code == rule.status
    elif name.startswith("api-"):
        assert response.status_code == 401
    else:
        assert response["Location"].startswith(reverse("login"))
    assert_tells_nothing(response)


@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize(("name", "method"), RULES)
def test_a_role_can_do_what_those_below_it_can_and_no_more(name, method, role, conversation):
    rule, response = RULES[name, method], ask(make_user(role), name, method, conversation)
    may = rule.role is None or list(Role).index(role) >= list(Role).index(rule.role)
    assert response.status_code == (rule.status if may else 403)
    assert response["Cache-Control"] == "no-store"
    assert "default-src 'none'" in response["Content-Security-Policy"]


@pytest.mark.parametrize(("name", "method"), RULES)
def test_even_an_admin_of_another_team_finds_nothing(name, method, conversation):
    response = ask(make_user(Role.ADMIN, team="Other"), name, method, conversation)
    assert response.status_code == (404 if has_object(name) else RULES[name, method].status)
    assert_tells_nothing(response)
    if name == "api-progress":
        assert response.json() == {"results": []}


def test_a_browser_cannot_write_to_the_api_without_the_csrf_token(conversation):
    client = APIClient(enforce_csrf_checks=True)
    client.force_login(make_user())
    assert client.post(reverse("api-claim", args=[conversation.pk])).status_code == 403


def test_the_schema_describes_every_api_route(api):
    described = api.get(reverse("api-schema")).json()["paths"]
    methods = [method for path in described.values() for method in path]
    assert len(methods) == sum(name.startswith("api-") for name, _ in RULES)

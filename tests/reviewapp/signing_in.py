from django.test import Client

from reviewapp.accounts.models import AccessEvent
from tests.live_site import PASSWORD

LOGIN = "/accounts/login/"


def give_password(client, user, password=PASSWORD, address="127.0.0.1", url=LOGIN):
    return client.post(url, {"username": str(user), "password": password}, REMOTE_ADDR=address)


def browser_of(user):
    client = Client()
    give_password(client, user)
    return client


def who_is(client):
    """The name that a browser or a token is signed in under, or None."""
    answer = client.get("/api/v1/me/")
    assert answer.status_code in (200, 401)
    return answer.json()["user"]["name"] if answer.status_code == 200 else None


def logged(*fields, **filters):
    lines = AccessEvent.objects.filter(**filters).order_by("pk")
    return list(lines.values_list(*fields or ["action"], flat=len(fields) < 2))

from datetime import timedelta
from itertools import permutations

import pytest
from django.db import transaction
from django.utils import timezone
from standardwebhooks import WebhookVerificationError

from reviewapp.accounts.models import AccessEvent
from reviewapp.jobs.leases import take_next_job
from reviewapp.jobs.models import Job, JobKind, Queue
from reviewapp.jobs.queueing import MAX_DEATHS, interrupt, take_back_jobs
from reviewapp.jobs.worker import Worker
from reviewapp.review.claims import finish_review, reject
from reviewapp.webhooks import deliveries
from reviewapp.webhooks.actions import MAX_WEBHOOKS
from reviewapp.webhooks.models import Delivery
from reviewapp.webhooks.sending import new_secret
from tests.factories import (
    api_client,
    make_checked,
    make_conversation,
    make_user,
    patch,
    post,
    segments_of,
)
from tests.receiver import receiving

DETAILS = ("title", "engine", "patient", "encounter", "clinician", "client", "external_id")


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def admin(db):
    return api_client(make_user("admin"))


@pytest.fixture
def webhook(admin, receiver):
    return post(admin, "webhooks", url=receiver.url).json()


def deliver():
    Worker(Queue.WEBHOOKS, deliveries.deliver).run_waiting_jobs()


def let_time_pass():
    Job.objects.update(not_before=timezone.now())


def deliveries_to(admin, webhook):
    return admin.get(f"/api/v1/webhooks/{webhook['id']}/deliveries/").json()["results"]


def test_a_check_a_release_and_an_amendment_are_announced(webhook, receiver, api, scribe):
    conversation = make_checked(scribe, **dict.fromkeys(DETAILS, "Quillfeather"))
    finish_review(conversation.pk, scribe)
    post(api, f"conversations/{conversation.pk}/reopen")
    finish_review(conversation.pk, scribe)  # with the same text, which is no news
    patch(api, segments_of(api, conversation)[1], "She has had chest pain today.")
    finish_review(conversation.pk, scribe)
    assert receiver.requests == []  # nobody waited for the receiver
    deliver()
    messages = receiver.messages(webhook["secret"])
    assert [(m["type"], m["data"]["id"], m["data"].get("release")) for m in messages] == [
        ("conversation.checked", conversation.pk, None),
        ("conversation.released", conversation.pk, 1),
        ("conversation.amended", conversation.pk, 2),
    ]
    assert not any(word in str(receiver.requests) for word in ("Quillfeather", "pain"))
    assert b"pain since" in api.get(messages[1]["data"]["export_url"]).content
    assert b"pain today" in api.get(messages[2]["data"]["export_url"]).content
    with pytest.raises(WebhookVerificationError):
        receiver.messages(new_secret())


def test_each_rejection_is_announced_and_a_release_is_withdrawn_once(
    webhook, receiver, api, scribe
):
    never_released, released = make_checked(scribe), make_checked(scribe)
    finish_review(released.pk, scribe)
    for conversation in (never_released, released, released):
        post(api, f"conversations/{conversation.pk}/reopen")
        reject(conversation.pk, scribe, "wrong_patient", "Quillfeather")
    deliver()
    messages = receiver.messages(webhook["secret"])
    rejections = [m["data"]["id"] for m in messages if m["type"] == "conversation.rejected"]
    assert rejections == [never_released.pk, released.pk, released.pk]
    [data] = [m["data"] for m in messages if m["type"] == "conversation.withdrawn"]
    assert (data["id"], data["release"]) == (released.pk, 1)
    assert b"REJECTED" in api.get(data["export_url"]).content
    assert "Quillfeather" not in str(receiver.requests)


@pytest.mark.parametrize("queues", list(permutations([Queue.CHECKS, Queue.PLAYBACK])))
def test_a_conversation_that_fails_is_announced_once(webhook, receiver, scribe, queues):
    conversation = make_conversation(scribe)
    for queue in queues:
        assert take_next_job(queue).fail("Quillfeather.mp3: the audio is broken")
        assert Delivery.objects.count() == 1
    deliver()
    [message] = receiver.messages(webhook["secret"])
    assert (message["type"], message["data"]["id"]) == ("conversation.failed", conversation.pk)
    assert "Quillfeather" not in str(receiver.requests)


def test_a_check_that_keeps_killing_its_worker_is_announced_as_failed(webhook, scribe):
    make_conversation(scribe)
    for _ in range(MAX_DEATHS):
        assert not Delivery.objects.exists()
        take_next_job(Queue.CHECKS)
        take_back_jobs(timezone.now() + timedelta(hours=1))
    assert Delivery.objects.get().event == "conversation.failed"


def test_a_worker_that_has_lost_its_job_announces_no_failure(webhook, scribe):
    make_conversation(scribe)
    lease = take_next_job(Queue.CHECKS)
    interrupt(lease.job)
    assert not lease.fail("The audio is broken.")
    assert not Delivery.objects.exists()


def test_an_address_hears_only_of_its_own_team_and_the_events_that_it_chose(
    admin, receiver, scribe
):
    secret = post(admin, "webhooks", url=receiver.url, events=["conversation.released"]).json()[
        "secret"
    ]
    own, outsider = make_checked(scribe), make_user(team="Other")
    finish_review(make_checked(outsider).pk, outsider)
    finish_review(own.pk, scribe)
    deliver()
    assert [message["data"]["id"] for message in receiver.messages(secret)] == [own.pk]


def test_a_delivery_stands_or_falls_with_its_event(webhook, scribe):
    conversation = make_checked(scribe)
    with transaction.atomic():
        finish_review(conversation.pk, scribe)
        assert Delivery.objects.filter(event="conversation.released").exists()
        transaction.set_rollback(True)
    assert list(Delivery.objects.values_list("event", flat=True)) == ["conversation.checked"]


def test_a_message_is_tried_again_under_one_id_until_it_is_accepted(
    admin, webhook, receiver, scribe
):
    receiver.answer_with(503)
    make_checked(scribe)
    for _ in range(5):  # more than an ordinary job's attempts
        let_time_pass()
        deliver()
    [waiting] = deliveries_to(admin, webhook)
    assert (waiting["state"], waiting["tries"], waiting["outcome"]) == (
        "retrying",
        5,
        "Answered 503.",
    )
    receiver.answer_with(200)
    let_time_pass()
    deliver()
    assert deliveries_to(admin, webhook)[0]["state"] == "delivered"
    sent = {(headers["webhook-id"], body) for headers, body in receiver.requests}
    assert [message_id for message_id, _ in sent] == [waiting["message_id"]]


def test_the_tries_outlast_a_weekend_and_are_never_more_than_an_hour_apart():
    waits = [deliveries.wait_after(tries) for tries in range(1, deliveries.MAX_TRIES)]
    assert sum(waits, timedelta()) > timedelta(days=3)
    assert max(waits) == timedelta(hours=1)


def test_a_message_that_was_given_up_can_be_sent_again(admin, webhook, receiver, scribe):
    receiver.answer_with(500)
    make_checked(scribe)
    Delivery.objects.update(tries=deliveries.MAX_TRIES - 1)
    deliver()
    [failed] = deliveries_to(admin, webhook)
    assert (failed["state"], failed["next_try_at"]) == ("failed", None)
    receiver.answer_with(200)
    assert post(admin, f"webhooks/deliveries/{failed['id']}/again").json()["state"] == "sending"
    deliver()
    assert deliveries_to(admin, webhook)[0]["state"] == "delivered"


def test_the_backlog_of_a_silent_address_does_not_hold_up_another(admin, webhook, receiver, scribe):
    receiver.answer = b""
    with receiving() as other:
        post(admin, "webhooks", url=other.url)
        for _ in range(3):
            make_checked(scribe)
        deliver()
    assert len(other.requests) == 3
    assert [delivery["tries"] for delivery in deliveries_to(admin, webhook)][:2] == [0, 0]


def test_a_test_is_tried_once(admin, webhook, receiver):
    receiver.answer_with(404)
    post(admin, f"webhooks/{webhook['id']}/test")
    deliver()
    assert [message["type"] for message in receiver.messages(webhook["secret"])] == ["webhook.test"]
    assert deliveries_to(admin, webhook)[0]["state"] == "failed"


def test_a_removed_webhook_is_sent_nothing_more(admin, webhook, receiver, scribe):
    make_checked(scribe)
    admin.delete(f"/api/v1/webhooks/{webhook['id']}/")
    deliver()
    assert receiver.requests == []
    assert Job.objects.get(kind=JobKind.DELIVER).state == "done"


def test_a_deleted_conversation_leaves_no_delivery(admin, webhook, scribe):
    assert admin.delete(f"/api/v1/conversations/{make_checked(scribe).pk}/").status_code == 204
    assert not Delivery.objects.exists()
    assert not Job.objects.filter(kind=JobKind.DELIVER).exists()


def test_old_deliveries_are_forgotten_unless_they_still_wait(admin, webhook, scribe):
    make_checked(scribe)
    deliver()
    waiting = make_checked(scribe)
    Delivery.objects.update(created_at=timezone.now() - timedelta(days=31))
    deliveries.forget_old_deliveries()
    assert [row["conversation"] for row in deliveries_to(admin, webhook)] == [waiting.pk]


def test_the_secret_is_shown_once_and_the_change_is_logged(admin, webhook, client):
    assert webhook["secret"] not in admin.get("/api/v1/webhooks/").content.decode()
    client.force_login(make_user("admin"))
    form = {"url": "https://records.example.org/", "events": "conversation.checked"}
    assert client.post("/settings/webhooks/", form, follow=True).content.count(b"whsec_") == 1
    assert b"whsec_" not in client.get("/settings/webhooks/").content
    assert AccessEvent.objects.filter(action="configure").count() == 2


def test_a_team_has_each_address_once_and_a_limited_number(admin):
    def add(number):
        return post(admin, "webhooks", url=f"https://records.example.org/{number}")

    assert [add(number).status_code for number in range(MAX_WEBHOOKS)] == [201] * MAX_WEBHOOKS
    assert "already" in add(0).json()["fields"]["url"][0]
    assert "Remove one" in add(MAX_WEBHOOKS).json()["detail"]

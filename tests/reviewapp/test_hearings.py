from datetime import timedelta

import numpy as np
from django.utils import timezone

from detector.hearing.hub import ENCODER
from detector.hearing.values import Hearing, silent_surprise
from reviewapp.accounts.models import Role
from reviewapp.checks.hearings import RecentHearings, cache_hearing, cached_hearing
from reviewapp.checks.periodic import evict_hearings
from reviewapp.conversations.models.recording import StoredHearing
from reviewapp.review.deleting import delete_conversation
from tests.factories import make_checked, make_conversation, make_user

SILENCE = Hearing(silent_surprise(10), np.zeros(10, np.int8), 800)


def stored_for(conversation, encoder="one"):
    cache_hearing(conversation.recording, encoder, SILENCE)
    return StoredHearing.objects.get(encoder=encoder)


def test_a_hearing_leaves_memory_once_its_recording_is_deleted(scribe):
    conversation, recent = make_conversation(scribe), RecentHearings()
    stored = stored_for(conversation)
    held = recent.read(stored)
    recent.forget_deleted()
    assert recent.read(stored) is held

    delete_conversation(conversation.pk, make_user(Role.ADMIN))
    recent.forget_deleted()
    assert recent.read(stored) is not held  # the file goes at the commit, which a test never makes


def test_a_hearing_with_any_byte_changed_is_whole_or_counts_as_missing(scribe, settings):
    conversation = make_conversation(scribe)
    path = settings.MEDIA_ROOT / stored_for(conversation).key
    whole = path.read_bytes()
    for at in range(0, len(whole), 3):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        read = cached_hearing(conversation.recording, "one")
        assert read is None or np.array_equal(read.surprise, SILENCE.surprise)


def test_the_hearing_read_longest_ago_makes_room(scribe):
    conversation, recent = make_conversation(scribe), RecentHearings(2 * SILENCE.surprise.nbytes)
    first, second, third = (stored_for(conversation, encoder) for encoder in "abc")
    held = [recent.read(stored) for stored in (first, second, first, third)]
    assert recent.read(first) is held[0]
    assert recent.read(second) is not held[1]


def test_hearings_go_once_their_encoder_is_out_of_service_or_the_work_is_long_released(
    scribe, settings, django_capture_on_commit_callbacks
):
    conversation = make_checked(scribe)
    stored = [stored_for(conversation, encoder) for encoder in (ENCODER, "refused")]

    def kept_after(days):
        StoredHearing.objects.update(last_used_at=timezone.now() - timedelta(days))
        with django_capture_on_commit_callbacks(execute=True):
            evict_hearings()
        kept = [row.encoder for row in stored if (settings.MEDIA_ROOT / row.key).exists()]
        assert set(StoredHearing.objects.values_list("encoder", flat=True)) == set(kept)
        return kept

    assert kept_after(1) == [ENCODER, "refused"]
    assert kept_after(90) == [ENCODER]  # its review is not finished
    conversation.change(finished_at=timezone.now() - timedelta(10))
    assert kept_after(90) == [ENCODER]
    conversation.change(finished_at=timezone.now() - timedelta(40))
    assert kept_after(10) == [ENCODER]
    assert kept_after(40) == []

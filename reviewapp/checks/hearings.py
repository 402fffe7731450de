"""What the encoder heard: kept in storage and, for rechecks, in the worker's memory."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock

from django.core.files import File
from django.db import transaction

from detector.audio.clips import OpenAudio
from detector.hearing.store import read_hearing, write_hearing
from detector.hearing.values import Hearing
from reviewapp.common.files import open_stored, remove_on_commit, storing_files
from reviewapp.conversations.models.recording import Recording, StoredHearing

_MEMORY_BYTES = 512 * 1024**2  # about 11 hours of audio


def audio_of(recording: Recording) -> OpenAudio:
    """The playback copy once there is one, since a part of it can be read without the rest."""
    return partial(open_stored, recording.playback_key or recording.upload_key)


def read_stored(stored: StoredHearing) -> Hearing:
    with open_stored(stored.key) as file:
        return read_hearing(file)


def cached_hearing(
    recording: Recording, encoder: str, read: Callable[[StoredHearing], Hearing] = read_stored
) -> Hearing | None:
    with suppress(StoredHearing.DoesNotExist, FileNotFoundError, ValueError):  # evicted or damaged
        return read(recording.hearings.get(encoder=encoder))
    return None


def cache_hearing(recording: Recording, encoder: str, hearing: Hearing) -> None:
    with tempfile.TemporaryFile() as file, storing_files() as store:
        write_hearing(hearing, file)
        content = File(file)
        key = store("hearings", content)
        with transaction.atomic():
            unexpired = Recording.objects.exclude(upload_key="")
            recording = unexpired.select_for_update().get(pk=recording.pk)
            replaced = recording.hearings.filter(encoder=encoder)
            remove_on_commit(replaced.values_list("key", flat=True))
            replaced.delete()
            StoredHearing.objects.create(
                recording=recording, encoder=encoder, key=key, size_bytes=content.size
            )


class RecentHearings:
    """Those read last. One thread may read while another forgets."""

    def __init__(self, max_bytes: int = _MEMORY_BYTES) -> None:
        self._max_bytes = max_bytes
        self._held: dict[tuple[int, str], Hearing] = {}  # by id and key, latest last
        self._lock = Lock()

    def read(self, stored: StoredHearing) -> Hearing:
        name = stored.pk, stored.key
        with self._lock:
            hearing = self._held.pop(name) if name in self._held else read_stored(stored)
            self._held[name] = hearing
            while sum(each.surprise.nbytes for each in self._held.values()) > self._max_bytes:
                del self._held[next(iter(self._held))]
        return hearing

    def forget_deleted(self) -> None:
        """A hearing spells out what was said, so it must not outlive its recording."""
        with self._lock:
            rows = StoredHearing.objects.filter(pk__in=[pk for pk, _ in self._held])
            for name in self._held.keys() - set(rows.values_list("pk", "key")):
                del self._held[name]


recent_hearings = RecentHearings()

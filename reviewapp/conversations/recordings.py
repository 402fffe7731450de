"""Taking in audio, and making the copy that browsers play."""

import hashlib
import tempfile
from datetime import datetime
from pathlib import Path, PurePath
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from detector.audio.decoding import MAX_AUDIO_BYTES, require_audio
from detector.audio.playback import write_playback_copy
from detector.errors import BadInputError
from reviewapp.accounts.models import Team
from reviewapp.common.files import Store, open_stored, remove_on_commit, storing_files
from reviewapp.conversations.models.recording import Recording
from reviewapp.conversations.splits import Placement, first_split, place
from reviewapp.jobs.leases import Lease
from reviewapp.jobs.models import JobKind
from reviewapp.jobs.queueing import enqueue, retry_if_failed, run_again


class IncomingAudio:
    """A file on its way to being a team's recording. Audio that the team has is not copied."""

    def __init__(self, team: Team, file: "File[bytes]", store: Store) -> None:
        self._team, self._file, self._store = team, file, store
        self.name = name_of(file)
        self._recordings = Recording.objects.filter(team=team)
        if file.size > MAX_AUDIO_BYTES:  # it is read once, so `_copy` notices a file that grows
            cause = f"the file is over the limit of {MAX_AUDIO_BYTES >> 30} GB"
            raise BadInputError(self.name, cause)
        self._sha256 = hashlib.file_digest(file.file, "sha256").hexdigest()  # type: ignore[call-overload]
        # Now, because a transaction may hold the database's only write lock.
        self._key = "" if self._recordings.filter(sha256=self._sha256).exists() else self._copy()

    def adopt(self, placement: Placement, due_at: datetime | None) -> Recording:
        """The team's recording of this audio, locked."""
        if_new: dict[str, Any] = {
            "split": lambda: first_split(self._team, self._sha256, placement),
            "file_name": self.name,
            "upload_key": lambda: self._key or self._copy(),  # its twin was just deleted
            "prepare_job": lambda: enqueue(JobKind.PREPARE, due_at),
        }
        recording, is_new = self._recordings.select_for_update().get_or_create(
            team=self._team, sha256=self._sha256, defaults=if_new
        )
        if not is_new:
            remove_on_commit([self._key])
            retry_if_failed(recording.prepare_job)
        place(recording, placement)
        return recording

    def restore_to(self, recording: Recording) -> None:
        """For a new conversation, of audio that has expired. The old ones stay without it."""
        if not recording.upload_key:
            recording.upload_key, recording.file_name = self._copy(), self.name
            recording.save(update_fields=["upload_key", "file_name"])
            run_again(recording.prepare_job)

    def _copy(self) -> str:
        self._key = self._store("recordings", self._file)
        if default_storage.size(self._key) != self._file.size:
            raise BadInputError(self.name, "the file changed while it was being read")
        with open_stored(self._key) as stored:
            require_audio(stored, self.name)
        return self._key


def name_of(file: "File[bytes]") -> str:
    """Without its folder, and without bytes that are no characters, which no database takes."""
    return PurePath(file.name or "").name.encode(errors="replace").decode()


def adopt_hearing(recording: Recording, cache: Path, store: Store) -> None:
    """Take what `earmark check --cache` heard, if anything. The recording must be locked."""
    from detector.checking.cache import hearing_path  # it loads the encoder's runtime
    from detector.hearing.hub import ENCODER

    path = hearing_path(cache, recording.sha256)
    if not recording.upload_key:  # its audio has expired
        return
    if path.is_file() and not recording.hearings.filter(encoder=ENCODER).exists():
        with path.open("rb") as file:
            key = store("hearings", File(file))
        recording.hearings.create(encoder=ENCODER, key=key, size_bytes=path.stat().st_size)


def prepare_playback(lease: Lease) -> None:
    recording = Recording.objects.get(prepare_job=lease.job)
    with (
        open_stored(recording.upload_key) as source,
        tempfile.TemporaryFile() as copy,
        storing_files() as store,
    ):
        playback = write_playback_copy(source, recording.file_name, copy)
        recording.duration_ms = playback.duration_ms
        recording.playback_key = store("playback", File(copy))
        recording.peaks_key = store("peaks", ContentFile(playback.peaks))
        with lease.committing():
            recording.save(update_fields=["duration_ms", "playback_key", "peaks_key"])

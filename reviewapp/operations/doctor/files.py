"""Files that rows name but storage lacks, and the reverse. Uploads and deletions may go on."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.common.files import ARRIVING, arrivals_before, open_stored, remove_on_commit
from reviewapp.conversations.models.recording import Recording, StoredHearing
from reviewapp.jobs.models import Job
from reviewapp.jobs.queueing import run_again
from reviewapp.learning.models import CachedFeatures
from reviewapp.operations.doctor.findings import Finding, counted, fault, ok, warning
from reviewapp.operations.stored import NamedFile, is_key, named_files, named_keys, stored_names

GRACE = timedelta(hours=1)  # a file is written before the row that names it

_CACHES = (StoredHearing, CachedFeatures)
_PLAYBACK_COLUMNS = ("playback_key", "peaks_key")
_FEW_ORPHANS = 100
_REPAIR = "Run `earmark doctor --repair`"


@dataclass(frozen=True)
class Survey:
    named: int
    missing: list[NamedFile]
    orphans: list[str]
    foreign: list[str]

    @property
    def is_mismatched(self) -> bool:
        """Crashes leave a few orphans. Storage beside the wrong database is nothing but orphans."""
        if len(self.orphans) > max(self.named, _FEW_ORPHANS):
            return True
        # A database that was left behind by a move knows nothing of the files that came since.
        times = (model.objects.aggregate(at=Max("created_at"))["at"] for model in (Job, User))
        last_used = max(filter(None, times), default=None)
        return any(not last_used or _written_at(key) > last_used + GRACE for key in self.orphans)


def survey() -> Survey:
    """Rows are read before and after the listing, so a file that comes or goes is neither."""
    before = named_keys()
    stored = {name for name in stored_names() if not name.startswith(f"{ARRIVING}/")}
    absent, unnamed = before - stored, stored - before
    unnamed -= set(arrivals_before(timezone.now()))  # under way, or the scheduler's to settle
    missing = []
    for file in named_files():
        unnamed.discard(file.key)
        if file.key in absent:
            missing.append(file)
    orphans = sorted(name for name in unnamed if is_key(name))
    if len(orphans) <= _FEW_ORPHANS:
        orphans = list(filter(default_storage.exists, orphans))
    return Survey(len(before), missing, orphans, sorted(n for n in unnamed if not is_key(n)))


def files() -> Iterator[Finding]:
    found = survey()
    caches = [file for file in found.missing if file.model in _CACHES]
    copies = [file for file in found.missing if _is_playback(file)]
    lost = [file for file in found.missing if file.model not in _CACHES and not _is_playback(file)]
    if lost:
        advice = "Check that storage is mounted. If so, copy them from a backup, under these keys."
        yield fault(
            f"Missing: {counted(len(lost), 'file')} that cannot be made again.",
            advice,
            _described(lost),
        )
    if copies:
        message = f"Missing: {counted(len(copies), 'playback file')}."
        yield fault(message, f"{_REPAIR}, which has them made again.", _described(copies))
    if caches:
        message = f"Missing: {counted(len(caches), 'cached file')}."
        yield warning(message, f"{_REPAIR}. They are made again when needed.", _described(caches))
    orphans = f"No row names {counted(len(found.orphans), 'orphan file')}."
    if found.is_mismatched:
        advice = "Storage may be another database's: check DATABASE_URL. --repair leaves them."
        yield fault(orphans, advice, tuple(found.orphans))
    elif found.orphans:
        advice = f"{_REPAIR}. It leaves those under an hour old, which may be uploads under way."
        yield warning(orphans, advice, tuple(found.orphans))
    if found.foreign:
        message = f"Storage holds {counted(len(found.foreign), 'file')} that Earmark did not make."
        advice = "Move them out of its storage. They are neither backed up nor removed."
        yield warning(message, advice, tuple(found.foreign))
    if not (found.missing or found.orphans or found.foreign):
        yield ok(f"Rows name {counted(found.named, 'file')}, and storage holds just those.")


def checksums() -> Iterator[Finding]:
    changed = []
    uploads = Recording.objects.exclude(upload_key="").values_list("pk", "upload_key", "sha256")
    for pk, key, sha256 in list(uploads):
        with suppress(FileNotFoundError), open_stored(key) as file:  # `files` reports those
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:  # type: ignore[call-overload]
                changed.append(NamedFile(key, Recording, pk, "upload_key"))
    if changed:
        message = f"Changed since upload: {counted(len(changed), 'recording')}."
        yield fault(message, "Copy them from a backup, under these keys.", _described(changed))
    else:
        yield ok("Every recording is as it was uploaded.")


def repair() -> Iterator[Finding]:
    found = survey()
    removed = 0 if found.is_mismatched else sum(map(_remove_if_old, found.orphans))
    # Storage that lacks everything is not mounted, and its files will be back.
    missing = found.missing if len(found.missing) < found.named else []
    caches = [file for file in missing if file.model in _CACHES]
    for file in caches:
        file.model._base_manager.filter(pk=file.pk, key=file.key).delete()
    remade = sum(_remake_playback(file.pk, file.key) for file in missing if _is_playback(file))
    yield ok(
        f"Removed {counted(removed, 'orphan')}, forgot {counted(len(caches), 'cached file')}, "
        f"and queued the playback of {counted(remade, 'recording')}."
    )


def _remove_if_old(key: str) -> bool:
    if is_old := _written_at(key) < timezone.now() - GRACE:
        default_storage.delete(key)
    return is_old


def _written_at(key: str) -> datetime:
    try:
        return default_storage.get_modified_time(key)
    except FileNotFoundError:  # it was deleted just now
        return datetime.min.replace(tzinfo=UTC)


@transaction.atomic
def _remake_playback(recording_id: object, key: str) -> bool:
    naming = Recording.objects.filter(Q(playback_key=key) | Q(peaks_key=key), Q(pk=recording_id))
    recording = naming.select_for_update().first()
    if not (recording and recording.upload_key and default_storage.exists(recording.upload_key)):
        return False
    remove_on_commit([recording.playback_key, recording.peaks_key])
    naming.update(playback_key="", peaks_key="")
    return run_again(recording.prepare_job)


def _is_playback(file: NamedFile) -> bool:
    return file.model is Recording and file.column in _PLAYBACK_COLUMNS


def _described(files: list[NamedFile]) -> tuple[str, ...]:
    return tuple(f"{file.key} ({file.model._meta.verbose_name} {file.pk})" for file in files)

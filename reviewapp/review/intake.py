"""From a recording and its transcript to a queued conversation: all of it is stored, or none."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import Q

from detector.transcripts.values import Transcript
from reviewapp.accounts.models import Team, User
from reviewapp.common.errors import ConflictError
from reviewapp.common.files import storing_files
from reviewapp.conversations.deletions import require_never_deleted
from reviewapp.conversations.incoming import IncomingText, blaming
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.recording import Recording
from reviewapp.conversations.recordings import IncomingAudio, adopt_hearing
from reviewapp.conversations.splits import Placement
from reviewapp.jobs.models import JobKind
from reviewapp.jobs.queueing import enqueue
from reviewapp.review.references import attach_reference
from reviewapp.review.replacing import replace_transcript

DEMO_FILES = Path(__file__).parent.parent / "demo_files"


@dataclass(frozen=True, slots=True)
class Upload:
    audio: "File[bytes]"
    transcript: "File[bytes] | None" = None  # without one, Whisper drafts it
    details: Mapping[str, Any] = field(default_factory=dict)
    skip_known: bool = False  # even with no external id, the same files are the same conversation
    skip_deleted: bool = False  # raise DeletedError for files that the team once deleted
    placement: Placement = field(default_factory=Placement)
    reference: Transcript | None = None
    hearing_cache: Path | None = None


class Receipt(NamedTuple):
    conversation: Conversation
    is_new: bool  # the conversation or, for one that was here, its text or its reference


def receive(team: Team, user: User | None, upload: Upload) -> Receipt:
    """Raises ValidationError under the name of the field that is at fault, or ConflictError."""
    details = {name: value for name, value in upload.details.items() if value}
    text = IncomingText.read(upload.transcript)
    with storing_files() as store, blaming("audio"):
        audio = IncomingAudio(team, upload.audio, store)
        with transaction.atomic():
            # Its lock makes the second of two like uploads wait, and then find the first.
            recording = audio.adopt(upload.placement, details.get("due_at"))
            if upload.hearing_cache:
                adopt_hearing(recording, upload.hearing_cache, store)
            known = _find_known(recording, text, upload)
            if known is None and upload.skip_deleted:
                require_never_deleted(recording, text)
            found = known or _find_untouched_draft(recording, upload)
            if found is None:
                audio.restore_to(recording)
                defaults = {"title": PurePath(audio.name).stem, "engine": text.engine}
                conversation = _insert(recording, user, text, defaults | details)
                text.store_in(conversation, store)
                if upload.reference:
                    attach_reference(conversation.pk, upload.reference)
                return Receipt(conversation, is_new=True)
    # Not under the recording's lock, since everyone locks a conversation first.
    if known is None:
        replace_transcript(found.pk, user, text, details.get("engine", ""))
    is_reviewed_now = upload.reference is not None and attach_reference(found.pk, upload.reference)
    return Receipt(found, is_new=known is None or is_reviewed_now)


def take_in(
    user: User, audio: "File[bytes]", transcript: "File[bytes] | None" = None, **details: Any
) -> Conversation:
    return receive(user.team, user, Upload(audio, transcript, details)).conversation


def take_in_demo(user: User) -> Conversation:
    with (
        (DEMO_FILES / "consultation.ogg").open("rb") as audio,
        (DEMO_FILES / "consultation.txt").open("rb") as transcript,
    ):
        title = "Demo consultation (synthetic voices)"
        return take_in(user, File(audio), File(transcript), title=title)


def _find_known(recording: Recording, text: IncomingText, upload: Upload) -> Conversation | None:
    """A transcript that has since been replaced is known too, so a late retry changes nothing."""
    conversations = recording.conversations.filter(text_expired_at=None).order_by("pk")
    same = conversations.filter(Q(transcript_sha256=text.sha256) | Q(replaced__sha256=text.sha256))
    if external_id := upload.details.get("external_id"):
        return same.filter(external_id=external_id).first()
    if not upload.skip_known:
        return None
    if not text.content:  # audio that has a transcript here needs no draft
        return conversations.first()
    if engine := upload.details.get("engine"):
        conversations = conversations.filter(engine=engine)
    return same.first() or next(filter(text.says_the_same_as, conversations), None)


def _find_untouched_draft(recording: Recording, upload: Upload) -> Conversation | None:
    """A transcript that comes late takes the place of the draft that was made for want of it."""
    if upload.details.get("external_id") or not upload.skip_known:
        return None
    drafts = recording.conversations.filter(transcript_sha256="", has_reference=False)
    return drafts.filter(review_state=ReviewState.UNREVIEWED).first()


def _insert(
    recording: Recording, user: User | None, text: IncomingText, details: dict[str, Any]
) -> Conversation:
    try:
        return recording.conversations.create(
            team_id=recording.team_id,
            created_by=user,
            transcript_sha256=text.sha256,
            awaits_draft=not text.content,
            check_job=enqueue(JobKind.CHECK, details.get("due_at")),
            **details,
        )
    except IntegrityError:
        if "external_id" not in details:
            raise
        taken = "A conversation with other audio or another transcript has this external id."
        raise ConflictError("external_id_taken", taken) from None

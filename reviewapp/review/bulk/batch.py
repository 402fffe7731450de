"""Takes in files from disk one conversation at a time, so that a bad file stops only itself."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files import File

from detector.errors import BadInputError
from detector.transcripts.reading import read_transcript_file
from reviewapp.accounts.access_log import log_each
from reviewapp.accounts.models import Action, Team
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.deletions import DeletedError
from reviewapp.conversations.models.conversation import DETAIL_FIELDS, Conversation
from reviewapp.conversations.splits import Placement
from reviewapp.jobs.queueing import retry_if_failed
from reviewapp.review.intake import Receipt, Upload, receive


@dataclass(frozen=True, slots=True)
class Entry:
    """One conversation's files."""

    label: str  # what a message calls it
    audio: Path
    transcript: Path | None
    details: Mapping[str, str] = field(default_factory=dict)
    placement: Placement = field(default_factory=Placement)
    reference: Path | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    label: str
    cause: str

    def __str__(self) -> str:
        """A cause may begin with the very file that the label names."""
        return f"{self.label}: {self.cause.removeprefix(f'{Path(self.label).name}: ')}"


class _Details(forms.ModelForm[Conversation]):
    class Meta:
        model = Conversation
        fields = DETAIL_FIELDS


@dataclass
class Batch:
    team: Team
    shared_details: Mapping[str, str]  # for entries that lack their own
    hearing_cache: Path | None = None
    include_deleted: bool = False
    added: list[int] = field(default_factory=list)
    known: list[int] = field(default_factory=list)
    refused: int = 0
    deleted: int = 0

    def take(self, entry: Entry | Refusal) -> Receipt | Refusal | None:
        """None if its conversation was deleted here."""
        try:
            outcome = entry if isinstance(entry, Refusal) else self._try(entry)
        except DeletedError:
            self.deleted += 1
            return None
        if isinstance(outcome, Refusal):
            self.refused += 1
        elif outcome.is_new:
            self.added.append(pk := outcome.conversation.pk)
            log_each(None, Action.UPLOAD, [pk], team_id=self.team.pk)
        else:
            self.known.append(outcome.conversation.pk)
            retry_if_failed(outcome.conversation.check_job)
        return outcome

    def _try(self, entry: Entry) -> Receipt | Refusal:
        try:
            return self._receive(entry)
        except (BadInputError, ConflictError) as error:
            return Refusal(entry.label, str(error))
        except ValidationError as error:
            return Refusal(entry.label, error.messages[0])
        except OSError as error:  # a network share that drops out, or a full disk
            return Refusal(entry.label, BadInputError.unreadable(entry.label, error).cause)

    def _receive(self, entry: Entry) -> Receipt:
        with ExitStack() as files:
            upload = Upload(
                _opened(entry.audio, files),
                _opened(entry.transcript, files) if entry.transcript else None,
                clean_details({**self.shared_details, **entry.details}),
                skip_known=True,
                skip_deleted=not self.include_deleted,
                placement=entry.placement,
                reference=read_transcript_file(entry.reference) if entry.reference else None,
                hearing_cache=self.hearing_cache,
            )
            return receive(self.team, None, upload)


def clean_details(details: Mapping[str, str]) -> dict[str, Any]:
    form = _Details(
        {name: text.encode(errors="replace").decode() for name, text in details.items()}
    )
    for name, problems in form.errors.items():
        raise ValidationError(f"{name}: {problems[0]}")
    return form.cleaned_data


def _opened(path: Path, files: ExitStack) -> "File[bytes]":
    try:
        return File(files.enter_context(path.open("rb")))
    except OSError as error:
        raise BadInputError.unreadable(str(path), error) from error

"""An auditor's work on one audit, from the first keystroke to its score."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from detector.metrics.cases import ALL
from detector.metrics.windows import WINDOW_MS, Span
from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.audits.assigning import require_impartial
from reviewapp.audits.clips import clip_peaks
from reviewapp.audits.coverage import reweigh
from reviewapp.audits.findings import findings_of, store_findings
from reviewapp.audits.models import Audit, AuditSettings
from reviewapp.audits.results import Audited
from reviewapp.audits.sheets import Line, has_open_mark
from reviewapp.audits.signals import audit_changed
from reviewapp.audits.texts import texts_of
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.access import require_audio_kept
from reviewapp.conversations.coverage import covers_all_sound
from reviewapp.conversations.listening import merge_spans
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.registry.current import detection_for
from reviewapp.review.signals import deleting

_MOST_CHARACTERS_A_SECOND = 100  # fast speech has about 20


@transaction.atomic
def save_lines(audit_id: int, user: User, texts: Mapping[int, str]) -> Audit:
    """`texts` are by the position of their line."""
    audit = _locked(audit_id, user)
    lines = [Line(*fields) for fields in audit.lines]
    if any(at not in range(len(lines)) for at in texts):
        raise ValidationError({"lines": f"The lines are numbered from 0 to {len(lines) - 1}."})
    edited = [
        line._replace(text=" ".join(texts[at].split())) if at in texts else line
        for at, line in enumerate(lines)
    ]
    if edited != lines:
        if audit.finished_at:
            raise ConflictError("finished", "This audit is finished, and can no longer change.")
        room = _MOST_CHARACTERS_A_SECOND * max(audit.clip_ms, WINDOW_MS) // 1000
        if _length(edited) > max(room, _length(lines)):
            raise ValidationError({"lines": "This is more than could be said in the audio."})
        audit.lines, audit.is_edited = edited, True
        audit.save(update_fields=["lines", "is_edited"])
    return audit


@transaction.atomic
def note_played(audit_id: int, user: User, spans_ms: Iterable[Span]) -> Audit:
    """Times count from the start of the clip."""
    audit = _locked(audit_id, user)
    audit.played = merge_spans([*audit.played, *((a, min(b, audit.clip_ms)) for a, b in spans_ms)])
    audit.save(update_fields=["played"])
    return audit


def submit(audit_id: int, user: User) -> Audit:
    """Score the lines as they are saved. A second call changes nothing."""
    seen = _own(Audit.objects.get(pk=audit_id), user)
    if seen.finished_at:
        return seen
    assert seen.release
    # A long conversation takes seconds to score, so that is done before anything is locked.
    lexicon = detection_for(user.team_id).lexicon
    found = Audited(seen, texts_of(seen.conversation, seen.release), lexicon)
    _require_complete(found)
    findings = findings_of(found)
    with transaction.atomic():
        scheme = AuditSettings.locked(user.team_id).scheme
        conversation = _locked_conversation(audit_id)
        audit = _locked(audit_id, user)
        if audit.finished_at:
            return audit
        if audit.lines != seen.lines:
            raise ConflictError("stale", "The text changed as it was scored. Finish it again.")
        audit.finished_at, audit.counts = timezone.now(), asdict(found.score.counts[ALL])
        if audit.is_whole:
            audit.quality_score = scheme.score(found.score.left)
            audit.passed = audit.quality_score >= scheme.pass_mark
        audit.save()
        store_findings(audit, findings)
        _announce(audit, conversation, +1)
        return audit


@transaction.atomic
def withdraw(audit_id: int, user: User) -> None:
    """Forget an auditor's work. A window goes back to be done again; a whole audit is dropped."""
    require_role(user, Role.QA)
    AuditSettings.locked(user.team_id)
    if result := Audit.objects.finished().filter(pk=audit_id).first():
        require_impartial(result, user)
        # A legal hold covers it.
        deleting.send(Conversation, team_id=user.team_id, conversation_id=result.conversation_id)
    conversation = _locked_conversation(audit_id)
    audit = Audit.objects.select_for_update().get(pk=audit_id)
    require_audio_kept(conversation)  # nobody could do it again
    was_finished = audit.finished_at is not None
    audit.findings.all().delete()
    audit.auditor = audit.opened_at = audit.finished_at = audit.counts = None
    audit.lines, audit.played, audit.is_edited, audit.weight = [], [], False, 0
    audit.save()
    if was_finished:
        _announce(audit, conversation, -1)
    if audit.is_whole:
        audit.delete()


def _length(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _locked(audit_id: int, user: User) -> Audit:
    return _own(Audit.objects.select_for_update().get(pk=audit_id), user)


def _own(audit: Audit, user: User) -> Audit:
    if not audit.is_open_to(user):
        raise ConflictError("not_yours", "This audit was withdrawn, or is now someone else\u2019s.")
    return audit


def _locked_conversation(audit_id: int) -> Conversation:
    audits = Audit.objects.values_list("conversation_id", flat=True)
    return Conversation.objects.locked(audits.get(pk=audit_id))


def _require_complete(found: Audited) -> None:
    audit, lines = found.audit, [Line(*fields) for fields in found.audit.lines]
    if any(has_open_mark(line.text) for line in lines):
        raise ConflictError("open_mark", "An “[unclear” is missing its closing bracket.")
    words = [
        (max(word.start_ms - audit.clip_start_ms, 0), max(word.end_ms - audit.clip_start_ms, 0))
        for word in found.stored.texts.released[lines[0].first : lines[-1].stop]
    ]
    peaks = np.frombuffer(clip_peaks(audit), np.uint8)
    if not audit.played or not covers_all_sound(audit.played, peaks, words):
        raise ConflictError("unheard", "Play all of it first.")


def _announce(audit: Audit, conversation: Conversation, change: int) -> None:
    reweigh(audit, change)
    audit.refresh_from_db(fields=["weight"])
    audit_changed.send(Audit, audit=audit, conversation=conversation)

"""The errors that audits find in patients' records, and what a lead does about them."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from detector.lexicon.groups import Severity
from detector.metrics.cases import ErrorCase, Said
from detector.metrics.scoring import score
from detector.metrics.windows import Tiling
from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.audits.assigning import is_for_another_lead, require_impartial
from reviewapp.audits.models import Audit, AuditQuerySet, Finding, Ruling
from reviewapp.audits.results import Audited
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.review.amending import Fix, amend_from_audit

_CONTEXT_WORDS = 6


def findings_of(found: Audited) -> list[Finding]:
    """Those in a window's margins too: they count elsewhere, but are no less in the record."""
    window, texts = found.audit.window, found.stored.texts
    errors = list(found.score.left)
    for other in [] if window is None else [window - 1, window + 1]:
        if other in range(len(Tiling(texts.duration_ms))):
            errors += score(texts, found.truth, found.lexicon, other).left
    runs: list[list[ErrorCase]] = []
    for error in sorted(errors, key=lambda error: (error.first, error.said_at)):
        # "120/80" for "130/90" is two errors, and one correction.
        if runs and (error.first < runs[-1][-1].stop or error.said_at[0] < runs[-1][-1].said_at[1]):
            runs[-1].append(error)
        else:
            runs.append([error])
    counted = set(found.score.left)
    return [_finding(found, run, in_margin=counted.isdisjoint(run)) for run in runs]


def store_findings(audit: Audit, findings: list[Finding]) -> None:
    """The conversation must be locked. What was amended from another audit needs no ruling."""
    amended = {_fix_of(one): one for one in _everyones(audit).filter(ruling=Ruling.AMENDED)}
    for finding in findings:
        if twin := amended.get(_fix_of(finding)):
            finding.ruling, finding.ruled_at = twin.ruling, twin.ruled_at
            finding.ruled_by_id = twin.ruled_by_id
    Finding.objects.bulk_create(findings)


def awaiting_ruling(user: User) -> AuditQuerySet:
    """Audits with findings that no lead has ruled on, the gravest first. Each has their counts."""
    counts = {
        severity.value: Count("findings", filter=Q(findings__severity=severity))
        for severity in Severity
    }
    audits = Audit.objects.of_team(user).filter(findings__ruling="").annotate(**counts)
    return audits.order_by(F("critical").desc(), F("major").desc(), "id")


def next_to_rule_on(user: User) -> Audit | None:
    """It passes over those that this lead could not settle, or they would come up every time."""
    audible = awaiting_ruling(user).filter(conversation__audio_expired_at=None).for_lists()
    return next((audit for audit in audible if not is_for_another_lead(audit, user)), None)


@transaction.atomic
def rule(audit: Audit, user: User, finding_ids: Collection[int], ruling: str) -> None:
    """Amend the release with these findings, or leave it. Either way the audit's counts stand."""
    require_role(user, Role.QA)
    Conversation.objects.locked(audit.conversation_id)
    chosen = list(audit.findings.filter(pk__in=finding_ids).exclude(ruling=Ruling.AMENDED))
    if len(chosen) != len(set(finding_ids)):
        raise ConflictError("stale", "One of these findings is gone, or is amended already.")
    ruled = Q(pk__in=finding_ids)
    if ruling == Ruling.AMENDED:
        _require_untouched(audit, chosen)
        fixes = [Fix(one.word_ids, one.new_words, one.after_id) for one in chosen]
        amend_from_audit(audit.conversation_id, user, fixes)
        ruled = Q(pk__in=_with_twins(audit, chosen))
    else:
        require_impartial(audit, user)
    Finding.objects.filter(ruled).update(ruling=ruling, ruled_by=user, ruled_at=timezone.now())


def _require_untouched(audit: Audit, findings: list[Finding]) -> None:
    """Missing words must not be put in where someone has since put in others."""
    assert audit.release
    then, now = (
        [None, *(word.id for passage in release.snapshot.passages for word in passage.words), None]
        for release in (audit.release, audit.conversation.releases.latest("number"))
    )
    was_after, is_after = (dict(pairwise(ids)) for ids in (then, now))
    gaps = (finding.after_id for finding in findings if not finding.written)
    if any(was_after[word_id] != is_after.get(word_id) for word_id in gaps):
        raise ConflictError("stale", "These words have changed since they were audited.")


def _with_twins(audit: Audit, findings: list[Finding]) -> list[int]:
    """Neighbouring windows share a margin, so two audits can find the same error."""
    fixes = set(map(_fix_of, findings))
    return [one.pk for one in _everyones(audit) if _fix_of(one) in fixes]


def _everyones(audit: Audit) -> QuerySet[Finding]:
    return Finding.objects.filter(audit__conversation=audit.conversation_id)


def _fix_of(finding: Finding) -> tuple[int | None, str, str]:
    return finding.after_id, finding.written, finding.said


def _finding(found: Audited, errors: list[ErrorCase], *, in_margin: bool) -> Finding:
    words, ids, truth = found.stored.texts.released, found.stored.released_ids, found.truth
    first, stop = errors[0].first, max(error.stop for error in errors)
    said_first, said_stop = errors[0].said_at[0], max(error.said_at[1] for error in errors)
    said = truth[said_first:said_stop]
    worst = min(errors, key=lambda error: list(Severity).index(error.severity))
    # Missing words that open a line go with the next word, so that they go to its speaker.
    is_missing = first == stop < len(words) and said_stop < len(truth)
    carried = int(is_missing and said[0].segment == truth[said_stop].segment)
    return Finding(
        audit=found.audit,
        word_ids=ids[first : stop + carried],
        new_words=[word.text for word in [*said, *words[stop : stop + carried]]],
        after_id=ids[first - 1] if first else None,
        before=_text(words[max(first - _CONTEXT_WORDS, 0) : first]),
        written=_text(words[first:stop]),
        said=_text(said),
        after=_text(words[stop : stop + _CONTEXT_WORDS]),
        start_ms=errors[0].start_ms,
        end_ms=errors[-1].end_ms,
        severity=worst.severity,
        group=worst.group,
        was_flagged=worst.is_flagged,
        in_margin=in_margin,
    )


def _text(words: Iterable[Said]) -> str:
    return " ".join(word.text for word in words)

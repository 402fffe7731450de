"""Who audits what. Nobody audits a conversation that they reviewed, edited or released."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.audits.clips import on_peak_edges
from reviewapp.audits.models import Audit, AuditQuerySet, AuditSettings
from reviewapp.audits.sheets import lay_out
from reviewapp.audits.texts import texts_of
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import Conversation, ReviewState
from reviewapp.conversations.models.text import Origin, Revision
from reviewapp.conversations.models.verdict import Verdict
from reviewapp.review.models import Handover, Release, Source

_ABANDONED_AFTER = timedelta(hours=1)
_RECENT_CONVERSATIONS = 50


def takes_windows(user: User) -> bool:
    return user.is_lead or AuditSettings.objects.filter(auditors=user).exists()


def waiting_for(user: User) -> AuditQuerySet:
    """Theirs first, then the rest in the order drawn, so that nobody picks and chooses."""
    mine = Q(auditor=user)
    free = Q(auditor=None) | Q(
        draw__isnull=False, is_edited=False, opened_at__lt=timezone.now() - _ABANDONED_AFTER
    )
    offered = mine | free if takes_windows(user) else mine
    begun = mine & Q(opened_at__isnull=False)
    return (
        Audit.objects.of_team(user)
        .unfinished()
        .filter(begun | offered & ~_worked_on(user, "conversation"))
        .exclude(conversation__recording__playback_key="")
        .alias(is_mine=Exists(Audit.objects.filter(mine, pk=OuterRef("pk"))))
        .order_by("-is_mine", F("draw").asc(nulls_first=True), "id")
    )


@transaction.atomic
def take_next(user: User) -> Audit | None:
    AuditSettings.locked(user.team_id)
    audit = waiting_for(user).select_for_update(of=["self"]).first()
    if audit and not (audit.auditor == user and audit.opened_at):
        _open(audit, user)
    return audit


@transaction.atomic
def order_whole(
    user: User,
    *,
    conversation: Conversation | None = None,
    scribe: User | None = None,
    auditor: User | None = None,
) -> Audit:
    """Of this conversation, or else of one of the scribe's latest, picked at random."""
    require_role(user, Role.QA)
    AuditSettings.locked(user.team_id)
    released = Conversation.objects.visible_to(user).filter(release_number__gt=0, rejection="")
    unaudited = released.exclude(pk__in=Audit.objects.filter(window=None).values("conversation"))
    audible = unaudited.filter(audio_expired_at=None)
    fit = audible.exclude(_worked_on(auditor, "pk")) if auditor else audible
    if conversation:
        for allowed, code, cause in (
            (released, "not_released", "This conversation has not been released."),
            (unaudited, "audited", "This conversation has a whole audit already."),
            (audible, "expired", "This conversation's audio has been deleted."),
            (fit, "own_work", f"{auditor} worked on this conversation, so cannot audit it."),
        ):
            if not allowed.filter(pk=conversation.pk).exists():
                raise ConflictError(code, cause)
    else:
        theirs = Release.objects.filter(number=1, reviewed_by=scribe).values("conversation")
        latest = list(
            fit.filter(pk__in=theirs).values_list("pk", flat=True)[:_RECENT_CONVERSATIONS]
        )
        conversation = Conversation.objects.filter(pk__in=latest).order_by("?").first()
        if conversation is None:
            by = f" by {auditor}" if auditor else ""
            raise ConflictError("nothing_to_draw", f"No work of {scribe} is left to audit{by}.")
    return Audit.objects.create(conversation=conversation, auditor=auditor)


def is_for_another_lead(audit: Audit, user: User) -> bool:
    """It judges their own work. Where every lead had a hand in that, one of them must rule."""

    def worked_on_it(person: User) -> bool:
        return Audit.objects.filter(_worked_on(person, "conversation"), pk=audit.pk).exists()

    leads = user.team.members.filter(role=Role.QA, is_active=True)
    return worked_on_it(user) and not all(map(worked_on_it, leads))


def require_impartial(audit: Audit, user: User) -> None:
    """Owning up to an error is open to anyone; setting one aside is not."""
    if is_for_another_lead(audit, user):
        raise ConflictError("own_work", "You worked on this conversation, so ask another QA lead.")


def _open(audit: Audit, user: User) -> None:
    # What other audits have put right got past the review all the same.
    reviews = audit.conversation.releases.exclude(source=Source.AUDIT)
    audit.release = audit.release or reviews.latest("number")
    if not audit.is_edited:  # or it holds the corrections of someone who has left
        stored = texts_of(audit.conversation, audit.release)
        audit.lines, clip = lay_out(stored.texts, audit.window, stored.released_speakers)
        audit.clip_start_ms, audit.clip_end_ms = on_peak_edges(clip)
    audit.auditor, audit.opened_at, audit.played = user, timezone.now(), []
    audit.save()


def _worked_on(user: User, field: str) -> Q:
    """`field` is the conversation's id in the rows that are filtered.

    An amendment from an audit counts only once a later review has taken it in. Until then it is in
    no audited text, and barring its lead would leave out just the conversations that have errors.
    """
    pk = OuterRef(field)
    handovers = Handover.objects.exclude(state=ReviewState.DONE, revision__origin=Origin.AUDIT)
    revisions = Revision.objects.exclude(origin=Origin.AUDIT)
    taken_in = Release.objects.filter(
        source=Source.AUDIT,
        conversation__releases__source=Source.REVIEW,
        conversation__releases__number__gt=F("number"),
    )
    return Q(
        Exists(handovers.filter(conversation=pk, author=user))
        | Exists(revisions.filter(conversation=pk, author=user))
        | Exists(Verdict.objects.filter(segment__conversation=pk, author=user))
        | Exists(taken_in.filter(conversation=pk, released_by=user))
    )

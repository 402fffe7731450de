"""Which model judges a team's transcripts, and how that changes."""

from django.db import transaction
from django.db.models import Q, QuerySet

from detector.entailment.card import SHIPPED_MODEL, Card, read_card
from reviewapp.accounts.models import Team, User
from reviewapp.common.errors import ConflictError
from reviewapp.registry.models import Cause, ModelVersion, Promotion


def register(card: Card) -> ModelVersion:
    """A shipped model. Each fit has its own name, so old checks keep theirs after an upgrade."""
    details = {"kind": card.kind, "encoder": card.encoder, "card": card.as_json()}
    return ModelVersion.objects.get_or_create(team=None, name=card.name, defaults=details)[0]


def shipped_version() -> ModelVersion:
    return register(read_card(SHIPPED_MODEL))


def versions_of(team_id: int) -> QuerySet[ModelVersion]:
    """Those that can serve the team, newest first. An earlier release's files are gone."""
    return ModelVersion.objects.filter(Q(team_id=team_id) | Q(pk=shipped_version().pk))


def serving_version(team_id: int) -> ModelVersion:
    return _version_under(_latest(team_id))


def rollback_target(team_id: int) -> ModelVersion | None:
    latest = _latest(team_id)
    if latest is None:
        return None
    target = _version_under(_before(latest))
    return None if target == _version_under(latest) else target


def lock_models(team_id: int) -> None:
    """Make changes to the team's models take turns, until the transaction ends."""
    Team.objects.select_for_update(no_key=True).get(pk=team_id)


@transaction.atomic
def serve_version(
    team_id: int, version: ModelVersion, cause: Cause, author: User | None, reason: str = ""
) -> None:
    lock_models(team_id)
    if version != serving_version(team_id):
        Promotion.objects.create(
            team_id=team_id,
            version=version,
            previous=_latest(team_id),
            cause=cause,
            reason=reason,
            author=author,
        )


@transaction.atomic
def roll_back(team_id: int, author: User | None, seen_id: int | None = None) -> ModelVersion:
    """Each call goes one further back, so a page names the version that it showed as serving."""
    lock_models(team_id)
    latest, target = _latest(team_id), rollback_target(team_id)
    if seen_id not in (None, serving_version(team_id).pk):
        raise ConflictError("stale", "Another model is serving by now. Nothing was changed.")
    if latest is None or target is None:
        raise ConflictError("no_earlier_model", "There is no earlier model to go back to.")
    restored = _before(latest)
    Promotion.objects.create(
        team_id=team_id,
        version=target,
        previous=restored.previous if restored else None,
        cause=Cause.ROLLBACK,
        author=author,
    )
    return target


def _latest(team_id: int) -> Promotion | None:
    return Promotion.objects.filter(team_id=team_id).select_related("version").first()


def _before(latest: Promotion) -> Promotion | None:
    """The nearest earlier one of another model that still has its weights."""
    earlier = latest.previous
    while earlier and (earlier.version.is_discarded or earlier.version == latest.version):
        earlier = earlier.previous
    return earlier


def _version_under(promotion: Promotion | None) -> ModelVersion:
    """A team that serves a shipped model gets the next one with an upgrade."""
    return promotion.version if promotion and promotion.version.team_id else shipped_version()

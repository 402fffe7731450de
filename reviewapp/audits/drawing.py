"""Drawing windows from finished conversations."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from statistics import median

import numpy as np
from django.db import models, transaction
from django.utils import timezone

from detector.metrics import sampling
from detector.metrics.windows import Tiling
from reviewapp.accounts.access import require_role
from reviewapp.accounts.models import Role, User
from reviewapp.audits.models import Audit, AuditSettings, Draw
from reviewapp.common.errors import ConflictError
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.text import Segment
from reviewapp.review.models import Release

LEAST_HOURS, MOST_HOURS = 0.1, 100
USUAL_SECONDS_A_WINDOW = 120
EVER = datetime(1970, 1, 1, tzinfo=UTC)

_TIMED_AUDITS = range(20, 200)  # from so many of the team's latest, their own pace is known
_PACE_SECONDS = (30, 600)


class Period(models.TextChoices):
    NEW = "new", "Since the last draw"
    WEEK = "week", "In the last 7 days"
    MONTH = "month", "In the last 30 days"
    ALL = "all", "At any time"


@dataclass(frozen=True, slots=True)
class Frame:
    """The conversations that were first released in a period, and their windows."""

    since: datetime
    until: datetime
    ids: list[int]
    tilings: list[Tiling]
    taken: set[sampling.Place]  # by earlier draws

    @property
    def windows(self) -> int:
        return sum(map(len, self.tilings))


def frame_of(team_id: int, period: str) -> Frame:
    since, until = max(_start_of(team_id, period), _end_of_expired(team_id)), timezone.now()
    firsts = Release.objects.filter(
        number=1,
        created_at__gte=since,
        created_at__lt=until,
        conversation__team_id=team_id,
        conversation__rejection="",
        conversation__recording__duration_ms__gt=0,
    )
    durations = dict(
        firsts.order_by("conversation_id").values_list(
            "conversation_id", "conversation__recording__duration_ms"
        )
    )
    positions = {pk: at for at, pk in enumerate(durations)}
    drawn = Audit.objects.filter(draw__team_id=team_id, first_released_at__gte=since).order_by()
    taken = {
        (positions[pk], window)
        for pk, window in drawn.values_list("conversation_id", "window")
        if pk in positions and window is not None
    }
    return Frame(
        since, until, list(durations), [Tiling(ms or 0) for ms in durations.values()], taken
    )


def seconds_a_window(team_id: int) -> int:
    """The team's own median, which a break in the middle of a window does not move."""
    latest = Audit.objects.finished().filter(draw__team_id=team_id).order_by("-finished_at")
    times = latest.values_list("opened_at", "finished_at")[: _TIMED_AUDITS.stop]
    spent = [(end - start).total_seconds() for start, end in times if start and end]
    if len(spent) < _TIMED_AUDITS.start:
        return USUAL_SECONDS_A_WINDOW
    return round(float(np.clip(median(spent), *_PACE_SECONDS)))


def windows_in(hours: float, seconds_each: int) -> int:
    return max(round(hours * 3600 / seconds_each), 1)


@transaction.atomic
def draw_windows(
    user: User,
    hours: float,
    period: str = Period.NEW,
    *,
    random: np.random.Generator | None = None,
) -> Draw:
    require_role(user, Role.QA)
    AuditSettings.locked(user.team_id)
    frame = frame_of(user.team_id, period)
    hits = sampling.draw(
        [len(tiling) for tiling in frame.tilings],
        windows_in(hours, seconds_a_window(user.team_id)),
        frame.taken,
        lambda places: _appeals(frame, places),
        random or np.random.default_rng(),
    )
    if not hits:
        raise ConflictError("nothing_to_draw", "No audio from that period is left to draw.")
    draw = Draw.objects.create(
        team_id=user.team_id,
        created_by=user,
        created_at=frame.until,
        since=frame.since,
        hours=hours,
        conversations=len(frame.ids),
        exposures=[hit.exposure for hit in hits],
    )
    ids = [frame.ids[hit.place[0]] for hit in hits]
    firsts = Release.objects.filter(number=1, conversation__in=ids)
    released_at = dict(firsts.values_list("conversation_id", "created_at"))
    Audit.objects.bulk_create(
        Audit(
            conversation_id=pk,
            draw=draw,
            window=hit.place[1],
            appeal=hit.appeal,
            first_released_at=released_at[pk],
        )
        for pk, hit in zip(ids, hits, strict=True)
        if pk in released_at  # unless it was deleted this moment
    )
    return draw


@transaction.atomic
def stop_draw(draw: Draw, user: User) -> None:
    """Drop the windows that nobody has. Those that are done remain a fair, smaller draw."""
    require_role(user, Role.QA)
    AuditSettings.locked(user.team_id)
    draw.audits.filter(auditor=None).delete()
    if not draw.audits.exists():
        Draw.objects.filter(pk=draw.pk, done=0).delete()


def _start_of(team_id: int, period: str) -> datetime:
    if period == Period.NEW:
        last = Draw.objects.filter(team_id=team_id).order_by("created_at").last()
        return last.created_at if last else EVER
    if period == Period.ALL:
        return EVER
    return timezone.now() - timedelta(days=7 if period == Period.WEEK else 30)


def _end_of_expired(team_id: int) -> datetime:
    """A draw speaks for its whole period, so that must hold nothing which it could not draw."""
    released = Conversation.objects.filter(team_id=team_id, release_number__gt=0, rejection="")
    expired = released.exclude(audio_expired_at=None, text_expired_at=None)
    last: datetime | None = expired.aggregate(last=models.Max("finished_at"))["last"]
    return last + timedelta.resolution if last else EVER


def _appeals(frame: Frame, places: list[sampling.Place]) -> list[float]:
    """A segment's terms count for the window in which it starts."""
    wanted = models.Q(pk__in=[])
    for at, window in places:
        start_ms, end_ms = frame.tilings[at].span(window)
        wanted |= models.Q(conversation_id=frame.ids[at], start_ms__range=(start_ms, end_ms - 1))
    positions = {frame.ids[at]: at for at, _ in places}
    kinds = defaultdict[sampling.Place, list[str]](list)
    segments = Segment.objects.current().filter(wanted).order_by()
    for pk, time_ms, found in segments.values_list("conversation_id", "start_ms", "terms"):
        place = positions[pk], frame.tilings[positions[pk]].window_at(time_ms or 0)
        kinds[place] += (term["kind"] for term in found)
    return [sampling.appeal_of(kinds[place]) for place in places]

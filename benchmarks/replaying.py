"""Replays references through the site's own actions. Import it once Django is set up."""

import numpy as np
from django.utils import timezone
from rest_framework.test import APIClient
from simulated_people import heard_lines

from detector.metrics.flags import touches
from detector.text.comparison import compare
from reviewapp.accounts.models import User
from reviewapp.audits import assigning, auditing, drawing
from reviewapp.audits.models import Draw
from reviewapp.audits.sheets import Line
from reviewapp.audits.texts import texts_of
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.dashboards.truth import timed_reference
from tests.factories import api_client, patch, post, rule, segments_of

LEAD_IN_S, TAIL_S = 1.5, 0.5


def review_flags(conversation: Conversation, scribe: User, reference: list[str]) -> int:
    """Settles each flag, finishes, and gives the time heard."""
    api = api_client(scribe)
    settle_flags(api, conversation, reference)
    assert post(api, f"conversations/{conversation.pk}/finish").status_code == 200
    conversation.refresh_from_db()
    return conversation.heard_ms


def settle_flags(api: APIClient, conversation: Conversation, reference: list[str]) -> None:
    """Plays each flag, and fixes the errors that it touches or keeps it."""
    path = f"conversations/{conversation.pk}"
    segments = segments_of(api, conversation)
    words = [word for segment in segments for word in segment["words"]]
    comparison = compare([word["text"] for word in words], reference)
    errors = {
        comparison.ours.token_span(found.first, found.stop): reference[
            slice(*comparison.theirs.token_span(found.other_first, found.other_stop))
        ]
        for found in comparison.differences
    }
    typed, start = [[word["text"]] for word in words], 0
    fixed = set()
    for segment in segments:
        for flag in segment["flags"]:
            first = start + flag["first_word"]
            span = (first, first + flag["word_count"])
            around = words[max(0, first - 1) : span[1] + 1]
            played = [[max(0, around[0]["start"] - LEAD_IN_S), around[-1]["end"] + TAIL_S]]
            post(api, f"{path}/played", ranges=played)
            if found := {error for error in errors if touches(span, error)}:
                fixed |= found
            else:
                rule(api, segment, flag, played=played)
        start += len(segment["words"])
    for first, stop in sorted(fixed, reverse=True):
        typed[first:stop] = [[] for _ in range(first, stop)]
        if first < len(typed):
            typed[first] = errors[first, stop] + typed[first]
        else:
            typed[-1] += errors[first, stop]
    lines = iter(typed)
    for segment in segments:
        text = " ".join(word for _ in segment["words"] for word in next(lines))
        if text != segment["text"]:
            assert patch(api, segment, text).status_code == 200


def skip_earlier_releases(auditor: User) -> None:
    """An empty draw ends their period, so that no later one takes them."""
    period = {"since": drawing.EVER, "created_at": timezone.now()}
    nothing = {"hours": 0, "conversations": 0, "exposures": []}
    Draw.objects.create(team_id=auditor.team_id, created_by=auditor, **period, **nothing)


def audit(
    auditor: User, share: float, references: dict[str, list[str]], random: np.random.Generator
) -> int:
    """Audits this share of the windows released since the last draw, and gives the time heard."""
    windows = round(share * drawing.frame_of(auditor.team_id, drawing.Period.NEW).windows)
    hours = windows * drawing.seconds_a_window(auditor.team_id) / 3600
    drawing.draw_windows(auditor, hours, random=random)
    heard_ms = 0
    while taken := assigning.take_next(auditor):
        texts = texts_of(taken.conversation, taken.release).texts
        reference = references[taken.conversation.external_id]
        truth = timed_reference(texts.engine, reference, texts.duration_ms)
        clip = (taken.clip_start_ms, taken.clip_end_ms)
        lines = heard_lines([Line(*fields) for fields in taken.lines], clip, truth)
        auditing.save_lines(taken.pk, auditor, lines)
        auditing.note_played(taken.pk, auditor, [(0, clip[1] - clip[0])])
        auditing.submit(taken.pk, auditor)
        heard_ms += clip[1] - clip[0]
    return heard_ms

"""Users and conversations for the web app's tests, made through the product's own actions."""

import io
import wave
from itertools import count

import numpy as np
from django.core.files.base import ContentFile
from django.utils import timezone
from rest_framework.test import APIClient

from detector.checking.result import CheckedSegment, CheckedWord, Flag, Result
from detector.entailment.card import SHIPPED_MODEL, read_card
from detector.lexicon.groups import Group, Severity
from detector.lexicon.landmarks import find_landmarks
from detector.lexicon.terms import shipped_lexicon
from reviewapp.accounts.models import DEFAULT_TEAM_NAME
from reviewapp.accounts.tokens import issue_token
from reviewapp.accounts.users import add_user
from reviewapp.checks.storing import store_result, take_snapshot
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.jobs.models import Queue
from reviewapp.jobs.worker import Worker
from reviewapp.registry.versions import register
from reviewapp.review.intake import take_in
from reviewapp.serving.short_jobs import do_short_job
from tests.live_site import PASSWORD

LINES = ["Keep her on the civil court twice daily.", "She has had chest pain since."]
DIALOGUE = f"Doctor: {LINES[0]}\nPatient: {LINES[1]}\n"
WORD_MS = 400
ALL_AUDIO = [[0, 10]]

_numbers = count()


def make_user(role="scribe", team=DEFAULT_TEAM_NAME):
    return add_user(f"user{next(_numbers)}", PASSWORD, role, team)


def api_client(user):
    key = issue_token(user)
    user.tokens.update(last_used_at=timezone.now())  # or the first request would make a query more
    return APIClient(HTTP_AUTHORIZATION=f"Token {key}")


def tone(seconds=10, pitch_hz=440):
    samples = 8000 * np.sin(2 * np.pi * pitch_hz * np.arange(seconds * 8000) / 8000)
    file = io.BytesIO()
    with wave.open(file, "wb") as audio:
        audio.setparams((1, 2, 8000, 0, "NONE", ""))
        audio.writeframes(samples.astype(np.int16).tobytes())
    return file.getvalue()


def upload_files(text=DIALOGUE, audio=None):
    return {
        "audio": ContentFile(tone() if audio is None else audio, "visit.wav"),
        "transcript": ContentFile(text.encode() if isinstance(text, str) else text, "visit.txt"),
    }


def make_conversation(user, text=DIALOGUE, audio=None, **details):
    return take_in(user, **upload_files(text, audio), **details)


def reloaded(conversation):
    return Conversation.objects.get(pk=conversation.pk)


def prepare_audio():
    Worker(Queue.PLAYBACK, do_short_job).run_waiting_jobs()


def flag(first_word, word_count):
    return Flag(first_word, word_count, Severity.CRITICAL, Group.DRUGS, "Doubtful", ("Symbicort",))


def result_of(lines, flags=None):
    """A Result value with a segment for each line, evenly timed words and the given flags."""
    starts, segments = count(0, WORD_MS), []
    for index, line in enumerate(lines):
        timed = zip(line.split(), starts, strict=False)
        words = tuple(
            CheckedWord(text, at, at + WORD_MS - 100, 0.5, 0.25, 0.125) for text, at in timed
        )
        span = (words[0].start_ms, words[-1].end_ms) if words else (None, None)
        its_flags = tuple((flags or {}).get(index, ()))
        terms = find_landmarks(line.split(), shipped_lexicon())
        segments.append(CheckedSegment(words, "Doctor", *span, its_flags, 0.75, 0.5, terms=terms))
    return Result(next(starts), tuple(segments))


def store(snapshot, result):
    store_result(snapshot, result, register(read_card(SHIPPED_MODEL)), shipped_lexicon())


def make_checked(user, text=DIALOGUE, flags=None, **details):
    """A ready conversation with known flags, which a real model could not be told to raise."""
    conversation = make_conversation(user, text, **details)
    prepare_audio()
    snapshot = take_snapshot(conversation.pk)
    lines = [segment.as_value().text for segment in snapshot.segments]
    store(snapshot, result_of(lines, flags))
    return reloaded(conversation)


def segments_of(client, conversation):
    return client.get(f"/api/v1/conversations/{conversation.pk}/result/").json()["segments"]


def patch(client, segment, text, **extra):
    edit = {"text": text, "version": segment["version"]} | extra
    return client.patch(f"/api/v1/segments/{segment['id']}/", edit, format="json")


def rule(client, segment, marked, decision="keep", **extra):
    """A verdict on a flag or a term, by someone who has played all of the audio."""
    ids, first = [word["id"] for word in segment["words"]], marked["first_word"]
    word_ids = ids[first : first + marked["word_count"]] or [None, *ids, None][first : first + 2]
    body = {"word_ids": word_ids, "is_gap": not marked["word_count"], "decision": decision}
    url = f"/api/v1/segments/{segment['id']}/verdict/"
    return client.put(url, body | {"played": ALL_AUDIO} | extra, format="json")


def post(client, path, **body):
    return client.post(f"/api/v1/{path}/", body, format="json")


def flagged_text(segment):
    """Each flag as its words, or for a gap as the position."""
    words = [word["text"] for word in segment["words"]]
    return [
        " ".join(words[flag["first_word"] :][: flag["word_count"]]) or flag["first_word"]
        for flag in segment["flags"]
    ]

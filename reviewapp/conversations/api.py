"""A conversation as files: its audio and its waveform."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request

from reviewapp.accounts.access_log import log_access_once
from reviewapp.accounts.models import Action
from reviewapp.common.errors import ConflictError, ErrorSerializer
from reviewapp.conversations.access import find_kept, require_audio_kept
from reviewapp.conversations.models.conversation import Conversation
from reviewapp.conversations.models.recording import Recording
from reviewapp.conversations.ranges import serve_with_ranges

_BYTES = "application/octet-stream"


@extend_schema(
    responses={(200, "audio/wav"): bytes, (206, "audio/wav"): bytes, 409: ErrorSerializer}
)
@api_view(["GET", "HEAD"])
def audio(request: Request, pk: int) -> HttpResponseBase:
    """The playback copy: 16 kHz mono WAV, with Range."""
    recording = _prepared(find_kept(request, pk))
    log_access_once(request, Action.LISTEN, pk)
    return serve_with_ranges(request, recording.playback_key, "audio/wav")


@extend_schema(responses={(200, _BYTES): bytes, 409: ErrorSerializer})
@api_view(["GET"])
def peaks(request: Request, pk: int) -> HttpResponseBase:
    """The waveform: one unsigned byte for each 20 ms."""
    return serve_with_ranges(request, _prepared(find_kept(request, pk)).peaks_key, _BYTES)


def _prepared(conversation: Conversation) -> Recording:
    require_audio_kept(conversation)
    if not conversation.audio_ready:
        raise ConflictError("not_ready", conversation.error or "The audio is still being prepared.")
    return conversation.recording

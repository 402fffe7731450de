"""An audit's own audio, so that its page need not say which conversation it is from."""

import io
import wave

from django.http import HttpRequest, HttpResponseBase

from detector.audio.playback import PEAKS_PER_SECOND
from detector.metrics.windows import Span
from reviewapp.audits.models import Audit
from reviewapp.common.files import open_stored
from reviewapp.conversations.access import require_audio_kept
from reviewapp.conversations.ranges import serve_open_file, serve_with_ranges

_PEAK_MS = 1000 // PEAKS_PER_SECOND


def on_peak_edges(span: Span) -> Span:
    """So that a clip's waveform is a slice of the recording's."""
    return span[0] // _PEAK_MS * _PEAK_MS, span[1]


def serve_clip(request: HttpRequest, audit: Audit) -> HttpResponseBase:
    require_audio_kept(audit.conversation)
    key = audit.conversation.recording.playback_key
    if audit.is_whole:
        return serve_with_ranges(request, key, "audio/wav")
    file = io.BytesIO()
    with open_stored(key) as stored, wave.open(stored) as whole, wave.open(file, "wb") as clip:
        clip.setparams(whole.getparams())
        frames_a_ms = whole.getframerate() // 1000
        whole.setpos(audit.clip_start_ms * frames_a_ms)
        clip.writeframes(whole.readframes(audit.clip_ms * frames_a_ms))
    return serve_open_file(request, file, len(file.getvalue()), "audio/wav")


def clip_peaks(audit: Audit) -> bytes:
    require_audio_kept(audit.conversation)
    with open_stored(audit.conversation.recording.peaks_key) as file:
        return file.read()[audit.clip_start_ms // _PEAK_MS : -(-audit.clip_end_ms // _PEAK_MS)]

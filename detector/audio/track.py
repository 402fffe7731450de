"""A file's audio track, decoded so that damage moves nothing that comes after it."""

from collections.abc import Iterator

import av
from av.container import InputContainer

_MIN_GAP_S = 0.1  # less is jitter in the time stamps
# In other formats, FFmpeg may have estimated the length.
_EXACT_LENGTHS = {"flac", "aiff", "mov", "asf", "au"}


def audible_streams(container: InputContainer) -> list[av.AudioStream]:
    """A stream that FFmpeg has no decoder for has no codec context."""
    return [stream for stream in container.streams.audio if stream.codec_context]


class Track:
    def __init__(self, container: InputContainer, number: int) -> None:
        streams = audible_streams(container)
        starts_s = [float((one.start_time or 0) * (one.time_base or 0)) for one in streams]
        self.container = container
        self._kind = container.format.name.partition(",")[0]
        self._stream = stream = streams[number]
        self._start_s = starts_s[number]
        self.delay_s = self._start_s - min(starts_s)  # behind the earliest track
        self._claimed_s = float((stream.duration or 0) * (stream.time_base or 0)) or (
            (container.duration or 0) / av.time_base
        )
        self.decoded_s = 0.0
        self._decoded_bytes = 0
        self._end_s = 0.0

    def frames(self) -> Iterator[tuple[float, av.AudioFrame]]:
        """Each frame, with the seconds of audio that are missing before it."""
        uncounted_s = 0.0
        for packet in self.container.demux(self._stream):
            try:
                frames = packet.decode()
            except av.FFmpegError:  # as in any player, a damaged packet does not cost the recording
                uncounted_s += self._uncounted_s(packet.size)
                continue
            # FLAC leaves damage at the end of a sound packet, which then outweighs its samples.
            sample_bytes = sum(plane.buffer_size for frame in frames for plane in frame.planes)
            self._decoded_bytes += min(packet.size, sample_bytes)
            for frame in frames:
                start_s = (frame.time or 0) - self._start_s + uncounted_s
                is_believable = not self._claimed_s or start_s <= self._claimed_s
                is_late = start_s - self._end_s >= _MIN_GAP_S
                gap_s = start_s - self._end_s if is_late and is_believable else 0
                length_s = frame.samples / frame.sample_rate
                self.decoded_s += length_s
                self._end_s += gap_s + length_s
                yield gap_s, frame

    def is_mostly_lost(self) -> bool:
        """Ask after the last frame. Pauses lose only time, and pictures only bytes."""
        lost_time = 2 * self.decoded_s < max(self._own_claimed_s(), self._end_s)
        return lost_time and 2 * self._decoded_bytes < (self.container.size or 0)

    def missing_s(self) -> float:
        """Ask after the last frame: how much the header declares beyond it."""
        is_exact = self._kind in _EXACT_LENGTHS or (
            self._kind == "matroska" and "DURATION" in self._stream.metadata
        )
        return self._own_claimed_s() - self._end_s if is_exact else 0

    def _own_claimed_s(self) -> float:
        """Some formats give only the length of the whole, and pictures may outlast the sound."""
        is_shared = self._kind == "asf" or not self._stream.duration
        return 0 if is_shared and len(self.container.streams) > 1 else self._claimed_s

    def _uncounted_s(self, damaged_bytes: int) -> float:
        """MP3 has no time stamps: FFmpeg counts any run of damaged bytes as one frame."""
        if self._kind != "mp3" or not self._stream.bit_rate:
            return 0
        frame_s = self._stream.codec_context.frame_size / self._stream.sample_rate
        return 8 * damaged_bytes / self._stream.bit_rate - frame_s

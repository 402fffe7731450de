"""Any audio or video file as a stream of 16 kHz mono samples."""

import io
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from detector.audio.cursor import Cursor
from detector.audio.mixing import mixed_channels, mixed_tracks
from detector.audio.track import Track, audible_streams
from detector.audio.truncation import (
    declared_bytes,
    outruns_its_header,
    require_whole,
    require_whole_ogg,
)
from detector.errors import BadInputError

SAMPLE_RATE_HZ = 16_000
MAX_AUDIO_BYTES = 2 * 1024**3
MAX_AUDIO_HOURS = 4
MAX_TRACKS = 8

_BLOCK_SAMPLES = 20 * SAMPLE_RATE_HZ
_MAX_LEVEL = 2**15  # float files may pass full scale, but their squares must stay finite
_TOO_LONG = f"the recording is longer than the limit of {MAX_AUDIO_HOURS} hours"
_ESTIMATED_LENGTHS = ("mp3", "aac")  # from the bit rate of the first seconds, which may be silent
# With no protocol allowed, FFmpeg cannot follow a playlist to another file or to a URL.
_NO_OTHER_FILES = {"protocol_whitelist": "none"}

Source = Path | BinaryIO
Samples = NDArray[np.float32]


def samples_to_ms(count: int) -> int:
    return (count * 1000 + SAMPLE_RATE_HZ // 2) // SAMPLE_RATE_HZ


def require_audio(source: Source, name: str) -> int | None:
    """Refuse a file whose first seconds cannot be decoded. Returns the ms that it claims."""
    with closing(stream_samples(source, name)) as blocks:
        next(blocks)
    with _opened(source, name) as tracks:
        duration = tracks[0].container.duration
        return duration and duration * 1000 // av.time_base


def stream_samples(source: Source, name: str) -> Generator[Samples]:
    """Yield the recording in blocks of some seconds, so that its length costs no memory."""
    count = 0
    with _opened(source, name) as tracks:
        for block in mixed_tracks([_mono_blocks(track) for track in tracks]):
            count += len(block)
            if count > MAX_AUDIO_HOURS * 3600 * SAMPLE_RATE_HZ:
                raise BadInputError(name, _TOO_LONG)
            yield block
        if not (heard := [track for track in tracks if track.decoded_s]):
            raise BadInputError(name, "the audio track is empty or too damaged")
        if not count:  # too few samples to resample
            yield from _silence(SAMPLE_RATE_HZ // 1000)
        if any(track.is_mostly_lost() for track in heard):
            raise BadInputError(name, "most of the audio is too damaged to decode")
        require_whole(max(track.missing_s() for track in heard), name)


@contextmanager
def _opened(source: Source, name: str) -> Iterator[list[Track]]:
    """Each track has a container of its own, so that none is held while another catches up."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        except OSError as error:
            raise BadInputError.unreadable(name, error) from error
        stack.callback(file.seek, 0)
        if not (size := file.seek(0, io.SEEK_END)):
            raise BadInputError(name, "the file is empty")
        if size > MAX_AUDIO_BYTES:
            raise BadInputError(name, f"the file is over the limit of {MAX_AUDIO_BYTES >> 30} GB")
        require_whole_ogg(file, name)
        missing_bytes = declared_bytes(file) - size
        options = _NO_OTHER_FILES | ({"ignore_length": "1"} if outruns_its_header(file) else {})
        file.seek(0)

        def container_of(reader: BinaryIO | Cursor) -> InputContainer:
            opened = av.open(reader, "r", container_options=options, metadata_errors="replace")
            return stack.enter_context(opened)

        try:
            first = container_of(file)
            _require_usable(first, missing_bytes, name)
            others = [container_of(Cursor(file)) for _ in audible_streams(first)[1:]]
            yield [Track(container, at) for at, container in enumerate([first, *others])]
        except av.FFmpegError as error:
            cause = "this is not audio; it is damaged, a playlist or another kind of file"
            raise BadInputError(name, cause) from error


def _require_usable(container: InputContainer, missing_bytes: int, name: str) -> None:
    if not container.streams.audio:
        raise BadInputError(name, "the file has no audio track")
    if not (streams := audible_streams(container)):
        raise BadInputError(name, "its audio is in an unknown codec; export it as PCM WAV or MP3")
    if len(streams) > MAX_TRACKS:
        raise BadInputError(name, f"the file is over the limit of {MAX_TRACKS} audio tracks")
    if _is_too_long(container):
        raise BadInputError(name, _TOO_LONG)
    if container.format.name in ("wav", "mp3") and (bit_rate := streams[0].bit_rate):
        missing_s = 8 * missing_bytes / bit_rate
        if missing_s < MAX_AUDIO_HOURS * 3600:  # more is a streaming writer's placeholder
            require_whole(missing_s, name)


def _is_too_long(container: InputContainer) -> bool:
    limit_s = MAX_AUDIO_HOURS * 3600
    if (container.duration or 0) <= limit_s * av.time_base:
        return False
    if container.format.name not in _ESTIMATED_LENGTHS:
        return True
    packets = container.demux(container.streams.audio[0])
    is_over = any((packet.pts or 0) * float(packet.time_base) > limit_s for packet in packets)
    container.seek(0)
    return is_over


def _mono_blocks(track: Track) -> Iterator[Samples]:
    yield from _silence(round(track.delay_s * SAMPLE_RATE_HZ))
    resampler, shape = None, None
    for gap_s, frame in track.frames():
        # Joined MP3s and call recordings can change rate or channels part-way through.
        frame_shape = (frame.format.name, frame.layout.name, frame.sample_rate)
        if resampler is None or frame_shape != shape or gap_s:
            if resampler:
                yield from map(_mono, resampler.resample(None))
            yield from _silence(round(gap_s * SAMPLE_RATE_HZ))
            shape = frame_shape
            resampler = av.AudioResampler("flt", rate=SAMPLE_RATE_HZ, frame_size=_BLOCK_SAMPLES)
        frame.pts = None
        yield from map(_mono, resampler.resample(frame))
    if resampler:
        yield from map(_mono, resampler.resample(None))


def _silence(count: int) -> Iterator[Samples]:
    for done in range(0, count, _BLOCK_SAMPLES):
        yield np.zeros(min(_BLOCK_SAMPLES, count - done), np.float32)


def _mono(frame: av.AudioFrame) -> Samples:
    channels = frame.to_ndarray().reshape(-1, frame.layout.nb_channels)
    finite = np.nan_to_num(channels, posinf=1, neginf=-1).clip(-_MAX_LEVEL, _MAX_LEVEL)
    return mixed_channels(finite)

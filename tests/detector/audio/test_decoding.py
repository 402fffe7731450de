import io
import random
import wave
from pathlib import Path

import av
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile

from detector.audio.decoding import MAX_AUDIO_BYTES, SAMPLE_RATE_HZ, require_audio, stream_samples
from detector.audio.playback import PEAKS_PER_SECOND, write_playback_copy
from detector.errors import BadInputError

SAMPLES = Path(__file__).parents[4] / "shared" / "formats" / "audio"
FORMATS = {"mp3": "libmp3lame", "mp4": "aac", "webm": "libopus", "flac": "flac"}
CODECS = FORMATS | {"ogg": "libopus"}
VARIABLE_BITRATE = {"flags": "+qscale", "global_quality": "590"}


def hum(seconds, rate_hz=16_000):
    """A quiet hum with a loud beep that starts one second before the end."""
    times = np.arange(seconds * rate_hz) / rate_hz
    beep = (times >= seconds - 1) & (times < seconds - 0.8)
    return 0.05 * np.sin(2_000 * times) + 0.8 * np.sin(6_000 * times) * beep


def encoded(channels, kind="wav", rate_hz=16_000, options=None, video=False):
    file = io.BytesIO()
    with av.open(file, "w", format=kind) as container:
        pictures = container.add_stream("mpeg4", rate=1) if video else None
        if channels:
            layout = ["mono", "stereo"][len(channels) - 1]
            sound = container.add_stream(CODECS.get(kind, "pcm_s16le"), rate_hz, options)
            sound.layout = layout
            frame = av.AudioFrame.from_ndarray(np.array(channels, np.float32), "fltp", layout)
            frame.sample_rate, frame.pts = rate_hz, 0
            container.mux([*sound.encode(frame), *sound.encode(None)])
        if pictures:
            container.mux([*pictures.encode(av.VideoFrame(64, 64)), *pictures.encode(None)])
    return file.getvalue()


def damaged(content, start, stop):
    first, last = int(start * len(content)), int(stop * len(content))
    return content[:first] + random.Random(0).randbytes(last - first) + content[last:]


def playback(content):
    return write_playback_copy(io.BytesIO(content), "visit", io.BytesIO())


def beep_ms(content):
    peaks = np.frombuffer(playback(content).peaks, np.uint8)
    return np.flatnonzero(peaks > 80)[0] * 1000 / PEAKS_PER_SECOND


def test_a_late_beep_in_a_variable_bitrate_mp3_keeps_its_time():
    content, copy = encoded([hum(90)], "mp3", options=VARIABLE_BITRATE), io.BytesIO()
    assert write_playback_copy(io.BytesIO(content), "visit", copy).duration_ms == 90_000
    with wave.open(io.BytesIO(copy.getvalue())) as sound:
        assert sound.getparams()[:4] == (1, 2, SAMPLE_RATE_HZ, 90 * SAMPLE_RATE_HZ)
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16)
    assert np.flatnonzero(samples > 10_000)[0] / SAMPLE_RATE_HZ == pytest.approx(89, abs=0.05)
    assert beep_ms(content) == pytest.approx(89_000, abs=50)


def test_a_quiet_recording_still_has_a_waveform():
    swell = np.linspace(0, 0.003, 32_000) * np.sin(np.arange(32_000))
    assert len(set(playback(encoded([swell])).peaks)) > 30
    assert set(playback(encoded([0 * swell])).peaks) == {0}


def test_a_recording_comes_in_blocks_of_bounded_size():
    sizes = [len(block) for block in stream_samples(io.BytesIO(encoded([hum(50)])), "visit")]
    assert sum(sizes) == 50 * SAMPLE_RATE_HZ
    assert max(sizes) <= 20 * SAMPLE_RATE_HZ


@pytest.mark.parametrize("gains", [(1, 0), (0, 1), (1, -1), (1, 1)])
def test_a_silent_or_inverted_channel_does_not_hide_the_other(gains):
    assert beep_ms(encoded([gain * hum(2) for gain in gains])) == 1_000


def with_tracks(*tracks):
    """Each is its samples and the second at which it starts."""
    file = io.BytesIO()
    with av.open(file, "w", format="matroska") as container:
        streams = [container.add_stream("flac", 16_000, layout="mono") for _ in tracks]
        for stream, (samples, start_s) in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(np.array([samples], np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts = 16_000, start_s * 16_000
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def test_a_speaker_on_a_track_of_their_own_is_heard_at_the_right_time():
    content = with_tracks((np.zeros(16_000 * 21), 0), (hum(23), 2))
    assert beep_ms(content) == pytest.approx(24_000, abs=50)
    assert playback(content).duration_ms == pytest.approx(25_000, abs=50)
    with pytest.raises(BadInputError, match="limit of 8 audio tracks"):
        playback(with_tracks(*[(hum(1), 0)] * 9))


def test_a_codec_that_nothing_decodes_is_named_as_the_cause():
    content = encoded([hum(1)])
    with pytest.raises(BadInputError, match="unknown codec"):
        playback(content[:20] + b"\x34\x12" + content[22:])


def test_a_videos_sound_is_heard_and_a_silent_film_is_refused():
    assert beep_ms(encoded([hum(2)], "mp4", video=True)) == pytest.approx(1_000, abs=50)
    with pytest.raises(BadInputError, match="no audio track"):
        playback(encoded([], "mp4", video=True))


def test_the_rate_and_channels_can_change_part_way():
    parts = encoded([hum(2)], "mp3"), encoded([hum(3, 44_100)] * 2, "mp3", 44_100)
    assert playback(b"".join(parts)).duration_ms == pytest.approx(5_000, abs=250)


@pytest.mark.parametrize("kind", FORMATS)
def test_damage_moves_nothing_after_it_and_too_much_is_refused(kind):
    content = encoded([hum(20)], kind)
    assert beep_ms(damaged(content, 0.4, 0.5)) == pytest.approx(19_000, abs=100)
    with pytest.raises(BadInputError, match="damaged"):
        playback(damaged(content, 0.15, 0.9))


@pytest.mark.parametrize("kind", ["wav", "mp3", "webm", "flac"])
def test_a_file_that_was_cut_short_is_refused_unless_it_lost_only_a_moment(kind):
    content = encoded([hum(16)], kind)
    assert playback(content[:-1_000]).duration_ms == pytest.approx(16_000, abs=1_000)
    with pytest.raises(BadInputError, match=r"cut short, and its last [789] seconds are missing"):
        playback(content[: len(content) // 2])


def test_an_ogg_that_stops_inside_a_page_is_refused_unless_it_is_the_last():
    content = encoded([hum(4)], "ogg")
    assert playback(content[:-10]).duration_ms == pytest.approx(4_000, abs=1_050)
    with pytest.raises(BadInputError, match="cut short"):
        playback(content[: len(content) // 2])


def test_a_wav_is_heard_past_a_header_that_was_never_brought_up_to_date():
    start, whole = encoded([hum(10)[:16_000]]), encoded([hum(10)])
    assert beep_ms(start + whole[len(start) :]) == 9_000
    assert playback(start + b"ID3" + bytes(100_000)).duration_ms == 1_000


def test_a_few_samples_are_still_a_recording():
    assert playback(encoded([[0.1] * 5], rate_hz=8_000)).duration_ms == 1


@pytest.mark.parametrize("declared", [0, 2**30, 2**31 - 1, 2**32 - 1])
def test_a_wav_that_was_streamed_declares_no_length_and_is_whole(declared):
    content = encoded([hum(2)])
    assert playback(content[:4] + declared.to_bytes(4, "little") + content[8:]).duration_ms == 2_000


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n"),
        ("list.m3u", "#EXTM3U\n{}\n"),
        ("list.ffconcat", "ffconcat version 1.0\nfile other.mp3\n"),
    ],
)
def test_a_playlist_cannot_reach_another_file(tmp_path, name, text):
    (tmp_path / "other.mp3").write_bytes(encoded([hum(2)], "mp3"))
    (tmp_path / name).write_text(text.format(tmp_path / "other.mp3"))
    with pytest.raises(BadInputError, match="not audio"):
        require_audio(tmp_path / name, name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "the file is empty"), (b"Doctor: Hello.", "not audio"), (None, "no such file")],
)
def test_what_is_not_audio_is_refused_with_its_name_and_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "visit.wav").write_bytes(content)
    with pytest.raises(BadInputError, match=f"^visit.wav: .*{cause}"):
        require_audio(tmp_path / "visit.wav", "visit.wav")


@pytest.mark.parametrize(
    ("size", "cause"), [(MAX_AUDIO_BYTES + 1, "limit of 2 GB"), (500_000_000, "limit of 4 hours")]
)
def test_a_recording_past_the_limits_is_refused(tmp_path, size, cause):
    header = encoded([hum(1)]).partition(b"data")[0] + b"data\xff\xff\xff\xff"
    with (tmp_path / "long.wav").open("wb") as file:
        file.write(header)
        file.truncate(size)
    with pytest.raises(BadInputError, match=cause):
        require_audio(tmp_path / "long.wav", "long.wav")


def test_an_upload_is_left_open_at_its_start():
    content = encoded([hum(2)])
    with TemporaryUploadedFile("visit.mp3", "audio/mpeg", len(content), None) as on_disk:
        on_disk.write(content)
        for upload in (on_disk, SimpleUploadedFile("visit.mp3", content)):
            assert require_audio(upload, "visit.mp3") == 2_000
            assert upload.read() == content


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples from other tools are not here")
@pytest.mark.parametrize(
    ("name", "seconds"),
    [
        ("aac-stereo.m4a", 9.99),
        ("h264-aac-video.mp4", 1.98),
        ("narrowband.amr", 4.36),
        ("opus-no-duration.webm", 25.5),
        ("speech-16k.flac", 10.51),
        ("wmav2.wma", 0.56),  # cut short: its header claims 2.6 s
    ],
)
def test_other_tools_audio_is_decoded(name, seconds):
    assert playback((SAMPLES / name).read_bytes()).duration_ms / 1000 == pytest.approx(
        seconds, abs=0.05
    )


@pytest.mark.parametrize("kind", ["mp4", "matroska", "asf"])
def test_a_video_may_go_on_long_after_its_sound(kind):
    file, noise = io.BytesIO(), np.random.default_rng(0)
    with av.open(file, "w", format=kind) as container:
        pictures = container.add_stream("mpeg4", rate=1, width=64, height=64)
        sound = container.add_stream("aac", 16_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.array([hum(2)], np.float32), "fltp", "mono")
        frame.sample_rate, frame.pts = 16_000, 0
        container.mux([*sound.encode(frame), *sound.encode(None)])
        for pixels in noise.integers(0, 255, (20, 64, 64, 3), np.uint8):
            container.mux(pictures.encode(av.VideoFrame.from_ndarray(pixels)))
        container.mux(pictures.encode(None))
    assert playback(file.getvalue()).duration_ms == pytest.approx(2_000, abs=200)


def test_an_mp3_is_not_too_long_because_its_quiet_start_makes_it_seem_so(monkeypatch):
    monkeypatch.setattr("detector.audio.decoding.MAX_AUDIO_HOURS", 30 / 3600)
    sound = np.concatenate([np.zeros(160_000), np.random.default_rng(0).uniform(-1, 1, 240_000)])
    content = encoded([sound], "mp3", options=VARIABLE_BITRATE).replace(b"Xing", bytes(4), 1)
    assert av.open(io.BytesIO(content)).duration > 30 * av.time_base
    assert playback(content).duration_ms == pytest.approx(25_000, abs=300)
    with pytest.raises(BadInputError, match="longer than the limit"):
        require_audio(io.BytesIO(content * 2), "visit")

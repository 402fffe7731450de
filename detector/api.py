"""The detector for scripts and the command line: files in, a Result out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from detector.audio.clips import audio_at
from detector.audio.decoding import require_audio
from detector.checking.cache import cached_hearing, file_hash
from detector.checking.checker import Checker
from detector.checking.result import Result
from detector.checking.sensitivity import Sensitivity
from detector.drafting.drafter import Drafter
from detector.entailment.card import SHIPPED_MODEL
from detector.hearing.values import Hearing
from detector.lexicon.vocabulary import lexicon_with
from detector.transcripts.reading import read_transcript_file
from detector.transcripts.values import Transcript

File = str | Path
OnProgress = Callable[[int], None] | None  # told the milliseconds done; it may raise to stop


class Detector:
    """Keep one: it loads each model once, when it is first needed. Threads may share it."""

    def __init__(
        self,
        *,
        sensitivity: str = "standard",
        vocabulary: File | None = None,
        model: File | None = None,
        whisper_model: str | None = None,
        cache: File | None = None,
        threads: int | None = None,
    ) -> None:
        self._sensitivity = Sensitivity(sensitivity)
        self._cache = Path(cache) if cache else None
        self._lexicon = lexicon_with(Path(vocabulary) if vocabulary else None)
        self._checker = Checker(Path(model or SHIPPED_MODEL), threads)
        self._drafter = Drafter(whisper_model, threads)
        self.recordings_at_once = self._checker.recordings_at_once

    def check(self, audio: File, transcript: Transcript | File | None = None) -> Result:
        """With no transcript, Whisper drafts one."""
        require_audio(Path(audio), str(audio))
        if transcript is None:
            transcript = self.draft(audio)
        elif not isinstance(transcript, Transcript):
            transcript = read_transcript_file(transcript)
        return self.judge(audio, transcript, self.hear(audio))

    def draft(self, audio: File, on_progress: OnProgress = None) -> Transcript:
        return self._drafter.draft(Path(audio), str(audio), on_progress)

    def hear(self, audio: File, on_progress: OnProgress = None) -> Hearing:
        """The costly step of a check. One Hearing serves every transcript of the recording."""
        checker = self._checker_for(audio)
        hear = partial(checker.hear, Path(audio), str(audio), on_progress)
        return cached_hearing(Path(audio), self._cache, hear, encoder=checker.card.encoder)

    def judge(self, audio: File, transcript: Transcript, hearing: Hearing) -> Result:
        return self._checker_for(audio).judge(
            transcript,
            hearing,
            audio=audio_at(Path(audio)),
            lexicon=self._lexicon,
            sensitivity=self._sensitivity,
        )

    def _checker_for(self, audio: File) -> Checker:
        learnt = self._checker.card.automatic_recordings
        is_learnt = learnt and file_hash(Path(audio)) in learnt
        return self._checker.shipped.get() if is_learnt else self._checker

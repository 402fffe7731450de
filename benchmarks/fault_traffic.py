"""Uploads and edits that go on through faults, and an account of what became of them."""

import hashlib
import io
import random
import time
import wave
from collections import Counter
from collections.abc import Callable
from itertools import count
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any
from uuid import uuid4

import numpy as np
from set_ups import API, Browser, SetUp

from detector.audio.decoding import SAMPLE_RATE_HZ, stream_samples
from tests.live_site import CLIP

_CLIP_SECONDS = 3.2
_UPLOAD_SECONDS = 5
_EDIT_SECONDS = 1
_EDITS_A_REVIEW = 8
_WORDS = ("Symbicort", "fifteen", "never", "left", "inhaler", "once")


class Traffic:
    """Each request is sent again until it is acknowledged, as a careful client would."""

    def __init__(self, site: SetUp) -> None:
        self.uploads: dict[int, str] = {}  # the audio's hash, by conversation
        self.edits: list[str] = []  # client ids
        self.texts: dict[int, str] = {}  # the last that was acknowledged, by segment
        self.finished: list[int] = []
        self.answers: Counter[str] = Counter()  # other than success
        self.wrong: list[str] = []
        self.sending, self._ended, self.latest_s = Event(), Event(), 0.05
        self._waiting: SimpleQueue[int] = SimpleQueue()
        work = (self._upload, self._review, self._review)
        self._threads = [
            Thread(target=each, args=[Browser(site, f"scribe{number}")], daemon=True)
            for number, each in enumerate(work)
        ]
        for thread in self._threads:
            thread.start()

    def end(self) -> None:
        self._ended.set()
        for thread in self._threads:
            thread.join()

    def _upload(self, browser: Browser) -> None:
        samples = np.concatenate(list(stream_samples(CLIP, "clip")))
        speech = (samples[: int(_CLIP_SECONDS * SAMPLE_RATE_HZ)] * 32767).astype("<i2")
        text = CLIP.with_suffix(".txt").read_text().splitlines()[0]
        for number in count():
            speech[0] = number  # so that no two are the same recording
            audio = as_wav(speech, channels=6 if number % 2 else 1)  # the larger is spooled
            stored = self._insist(browser.upload, audio, text, external_id=str(number))
            self.uploads[stored["id"]] = hashlib.sha256(audio).hexdigest()
            self._waiting.put(stored["id"])
            while not self._ended.wait(_UPLOAD_SECONDS) and not self._waiting.empty():
                pass  # the scribes are behind
            if self._ended.is_set():
                return

    def _review(self, browser: Browser) -> None:
        """Editing begins at once, so that it meets the first check too."""
        while not self._ended.is_set():
            try:
                pk = self._waiting.get(timeout=1)
            except Empty:
                continue
            url = f"{API}{pk}/"
            while pk not in self.finished and not self._ended.is_set():
                for _ in range(_EDITS_A_REVIEW):
                    self._edit(browser, url)
                    self._ended.wait(_EDIT_SECONDS)
                if self._insist(browser.send, "POST", f"{url}finish/"):
                    self.finished.append(pk)

    def _edit(self, browser: Browser, url: str) -> None:
        segment = self._insist(browser.send, "GET", f"{url}result/")["segments"][0]
        if self.texts.get(segment["id"], segment["text"]) != segment["text"]:
            self.wrong.append(f"segment {segment['id']} lost an acknowledged edit")
        words = segment["text"].split()
        at = random.randrange(len(words))
        words[at] = random.choice([word for word in _WORDS if word != words[at]])
        edit = {"segment": segment["id"], "version": segment["version"], "text": " ".join(words)}
        data = {"edits": [edit], "client_id": str(uuid4())}
        if self._insist(browser.send, "POST", f"{url}edits/", data):
            self.edits.append(data["client_id"])
            self.texts[segment["id"]] = edit["text"]

    def _insist(self, request: Callable[..., tuple[int, Any]], *args: Any, **named: str) -> Any:
        """The answer, or None for a conflict, such as finishing before the check."""
        while True:
            began = time.monotonic()
            if args[0] != "GET":
                self.sending.set()
            status, answer = request(*args, **named)
            if 200 <= status < 300:
                self.latest_s = time.monotonic() - began
                return answer
            self.answers[f"{status} {answer['code']}" if answer else "no answer"] += 1
            if status == 409:
                return None
            if status not in (0, 502, 503, 507):
                self.wrong.append(f"a request was answered with {status} {answer}")
            time.sleep(0.5)


def as_wav(samples: np.ndarray, channels: int = 1) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as audio:
        audio.setparams((channels, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        audio.writeframes(np.repeat(samples, channels).tobytes())
    return file.getvalue()

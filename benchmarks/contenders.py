"""The systems that speed.py times. Each is loaded by a function that returns its check.

Libraries are imported where they are used, so that no process pays in memory for another's.
"""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any
from unittest.mock import patch

import numpy as np
from stopwatch import Stopwatch

from detector.audio.decoding import SAMPLE_RATE_HZ, Samples, stream_samples
from detector.hearing.hub import HubModel, models_folder
from detector.text.alignment import differences
from detector.text.segmenting import cut_segments
from detector.transcripts.reading import read_transcript_file

Pair = tuple[Path, Path]  # audio and transcript
Check = Callable[[list[Pair]], int]  # returns how many flags it raised

WAV2VEC2 = HubModel(
    "facebook/wav2vec2-base-960h",
    "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    ("config.json", "preprocessor_config.json", "model.safetensors"),
)
WHISPER = HubModel(
    "openai/whisper-small.en",
    "e8727524f962ee844a7319d92be39ac1bd25655a",
    (*WAV2VEC2.files, "generation_config.json", "tokenizer.json", "tokenizer_config.json"),
)
_SHORTEST_SAMPLES = 400  # what wav2vec 2.0 needs for one frame


def earmark_worker(cores: int, watch: Stopwatch) -> Check:
    from detector.checking import checker as module
    from detector.entailment.bert import Bert
    from detector.hearing.store import write_hearing

    for owner, name, stage in (
        (module, "pair", "pairing and evidence"),
        (module, "gather_evidence", "pairing and evidence"),
        (Bert, "expect", "waiting for BERT"),
    ):
        patch.object(owner, name, watch.stage(stage)(getattr(owner, name))).start()
    patch.object(
        module, "stream_samples", lambda *source: watch.each("decoding", stream_samples(*source))
    ).start()
    checker = module.Checker(threads=cores)

    def check(pair: Pair) -> int:
        with watch.stage("encoder"):
            hearing = checker.hear(pair[0], str(pair[0]))
        with watch.stage("storing what was heard"), TemporaryFile() as file:
            write_hearing(hearing, file)
        with watch.stage("head and flags"):
            result = checker.judge(read_transcript_file(pair[1]), hearing)
        return sum(len(segment.flags) for segment in result.segments)

    return lambda pairs: sum(map(check, pairs))


def earmark_manifest(cores: int, watch: Stopwatch) -> Check:
    from detector.checking.checker import Checker
    from detector.commands.main import main

    # The command is given one checker for all its runs, so that loading is not timed.
    patch("detector.api.Checker", return_value=Checker(threads=cores)).start()

    def check(pairs: list[Pair]) -> int:
        with TemporaryDirectory() as out:
            manifest = Path(out, "manifest.jsonl")
            rows = (
                {"id": at, "audio": str(audio.resolve()), "transcript": str(text.resolve())}
                for at, (audio, text) in enumerate(pairs)
            )
            manifest.write_text("\n".join(map(json.dumps, rows)))
            if main(["check", "--manifest", str(manifest), "--out", out], "earmark"):
                raise RuntimeError("the check failed")
            results = (json.loads(path.read_text()) for path in Path(out).glob("*.json"))
            return sum(len(part["flags"]) for result in results for part in result["segments"])

    return check


def published(cores: int, watch: Stopwatch, *, spread: bool) -> Check:
    """With `spread`, each core takes a sentence; otherwise all work on one."""
    import torch
    import transformers

    from detector.entailment.bert import BERT

    transformers.logging.set_verbosity_error()  # it would list the task heads that go unused
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.set_num_threads(1 if spread else cores)
    pool = ThreadPoolExecutor(cores if spread else 1)
    extractor = transformers.Wav2Vec2FeatureExtractor.from_pretrained(WAV2VEC2.folder())
    acoustic = transformers.Wav2Vec2Model.from_pretrained(WAV2VEC2.folder(), dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT.folder())
    bert = transformers.BertModel.from_pretrained(BERT.folder(), add_pooling_layer=False)
    of_audio, of_text, head = (torch.nn.Linear(*s) for s in ((768, 256), (768, 256), (512, 1)))

    @torch.inference_mode()
    def listen(samples: Samples) -> Any:
        padded = np.pad(samples, (0, max(0, _SHORTEST_SAMPLES - len(samples))))
        inputs = extractor(padded, sampling_rate=SAMPLE_RATE_HZ, return_tensors="pt")
        return acoustic(**inputs).last_hidden_state.mean(1)

    @torch.inference_mode()
    def read(inputs: Any) -> Any:
        return bert(**inputs).last_hidden_state.mean(1)

    @torch.inference_mode()
    def check(pair: Pair) -> int:
        with watch.stage("decoding"):
            samples = np.concatenate(list(stream_samples(pair[0], str(pair[0]))))
        with watch.stage("wav2vec 2.0"):
            sentences = cut_segments(read_transcript_file(pair[1])).segments
            spans = np.array([(s.start_ms, s.end_ms) for s in sentences]) * SAMPLE_RATE_HZ // 1000
            heard = torch.cat(list(pool.map(listen, (samples[a:b] for a, b in spans))))
        with watch.stage("BERT"):
            pieces = (tokenizer(sentence.text, return_tensors="pt") for sentence in sentences)
            written = torch.cat(list(pool.map(read, pieces)))
        with watch.stage("head"):
            entailed = head(torch.cat([of_audio(heard), of_text(written)], 1)).sigmoid()
            return int((entailed < 0.5).sum())

    return lambda pairs: sum(map(check, pairs))


def second_opinion(cores: int, watch: Stopwatch, *, spread: bool) -> Check:
    """With `spread`, each core takes a recording; otherwise all work on one."""
    # CTranslate2 imports torch where it finds it, but needs it only to convert.
    patch.dict("sys.modules", torch=None, transformers=None).start()
    import faster_whisper

    threads, workers = (1, cores) if spread else (cores, 1)
    model = faster_whisper.WhisperModel(
        str(converted_whisper()), "cpu", 0, "int8", cpu_threads=threads, num_workers=workers
    )

    def check(pair: Pair) -> int:
        with watch.stage("decoding"):
            samples = faster_whisper.decode_audio(str(pair[0]))
        with watch.stage("voice detection and features"):
            segments, _ = faster_whisper.BatchedInferencePipeline(model).transcribe(
                samples, language="en", beam_size=1, batch_size=8, word_timestamps=True
            )
        with watch.stage("Whisper, with word times"):
            heard = [_bare(word.word) for segment in segments for word in segment.words]
        with watch.stage("word diff"):
            written = [_bare(word.text) for word in read_transcript_file(pair[1]).words]
            return len(differences(written, heard))

    apply = ThreadPoolExecutor(workers).map if spread else map
    return lambda pairs: sum(apply(check, pairs))


def converted_whisper() -> Path:
    folder = models_folder() / f"{WHISPER.name}-ctranslate2-int8"
    if not folder.exists():
        from ctranslate2.converters import TransformersConverter

        kept = ["tokenizer.json", "preprocessor_config.json"]
        converter = TransformersConverter(str(WHISPER.folder()), copy_files=kept)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            Path(converter.convert(f"{scratch}/made", quantization="int8")).rename(folder)
    return folder


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))

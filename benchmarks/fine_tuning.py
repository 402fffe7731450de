"""Times full fine-tuning of the pooled model, and from it an epoch of the published 100 hours.

It runs on a GPU if there is one. Only the segments' lengths matter, so the audio is noise.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from reporting import print_machine, print_table

from detector.audio.decoding import SAMPLE_RATE_HZ
from detector.entailment.published.language import TEXT_SIZE
from detector.entailment.published.network import Network
from detector.entailment.published.precision import device, fast_type
from detector.entailment.published.speech import WAV2VEC2, Speech
from detector.training.published.descent import Descent
from detector.training.published.frozen import Clip
from detector.training.published.plans import default_plan
from detector.training.steps import batches_by_length

PUBLISHED_SEGMENTS, PUBLISHED_HOURS = 65_000, 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=2000)
    parser.add_argument("--encoder", type=Path, help="a folder, in place of wav2vec2-base-960h")
    options = parser.parse_args()
    print_machine("torch", "transformers")
    print(torch.cuda.get_device_name() if device() == "cuda" else "No GPU", fast_type(), "\n")

    random, plan = np.random.default_rng(0), default_plan("pooled")
    mean_s = PUBLISHED_HOURS * 3600 / PUBLISHED_SEGMENTS
    lengths_s = (1 + random.exponential(mean_s - 1, options.segments)).clip(max=30)
    noise = random.standard_normal(30 * SAMPLE_RATE_HZ, np.float32)
    speech = Speech.pretrained(options.encoder or WAV2VEC2.folder(), None)
    descent = Descent(Network(speech), plan)

    def clip(length_s: float) -> Clip:
        frames = speech.frozen(noise[: round(length_s * SAMPLE_RATE_HZ)]).to("cpu", torch.float16)
        return Clip(frames, torch.randn(1, TEXT_SIZE), torch.rand(1).round())

    descent.step([clip(5)], 1, 1)  # the first step loads kernels
    # Each clip and each step ends by copying from the device, so no work is left pending.
    started = time.perf_counter()
    clips = [clip(length_s) for length_s in lengths_s]
    frozen_at = time.perf_counter()
    for batch in batches_by_length(clips, plan.batch_frames, random):
        descent.step(batch, len(batch), 1)
    seconds = {
        "The frozen convolutions, once": frozen_at - started,
        "An epoch of the whole transformer": time.perf_counter() - frozen_at,
    }
    scale = PUBLISHED_HOURS * 3600 / lengths_s.sum()
    print_table(
        ["Step", "Segments a second", f"Minutes for {PUBLISHED_HOURS} hours"],
        ([name, f"{len(clips) / s:.1f}", f"{s * scale / 60:.1f}"] for name, s in seconds.items()),
    )


if __name__ == "__main__":
    main()

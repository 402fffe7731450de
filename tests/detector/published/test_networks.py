from copy import deepcopy

import numpy as np
import pytest
import torch
from transformers import AutoModel, Wav2Vec2FeatureExtractor

from detector.audio.decoding import stream_samples
from detector.entailment.published.language import frozen_bert, text_means
from detector.entailment.published.network import Network, confidence_frames
from detector.entailment.published.speech import WAV2VEC2, Speech
from detector.errors import BadInputError
from detector.training.published.descent import Descent, measure, train
from detector.training.published.frozen import Clip
from detector.training.published.plans import Plan
from detector.training.steps import batches_by_length
from detector.transcripts.values import Word

PLAN = Plan(epochs=60, batch_frames=1000, encoder_rate=1e-3)


@pytest.fixture(scope="module")
def sounds(corpus):
    samples = next(stream_samples(corpus / "a.ogg", "a"))
    return [samples[at * 32_000 :][: 12_000 + at * 1000] for at in range(8)]


def as_batch(frames):
    """One text for all, so only the audio's side can tell them apart."""
    text = text_means(["I take it daily."])
    return [Clip(clip, text, torch.tensor([at % 2.0])) for at, clip in enumerate(frames)]


def confidence_batch():
    return as_batch(
        confidence_frames([Word("a", confidence=0.6 + at % 2 * 0.3)]) for at in range(8)
    )


@pytest.mark.parametrize(
    ("kind", "layers"), [("wav2vec2", None), ("hubert", None), ("hubert", 1), ("pretrained", 2)]
)
def test_the_two_parts_compute_what_the_stock_encoder_does(
    small_encoders, sounds, monkeypatch, kind, layers
):
    for module in ("precision", "speech"):
        monkeypatch.setattr(
            f"detector.entailment.published.{module}.fast_type", lambda: torch.float32
        )
    folder = small_encoders.get(kind) or WAV2VEC2.folder()
    speech, stock = Speech.pretrained(folder, layers), AutoModel.from_pretrained(folder).eval()
    scaled = Wav2Vec2FeatureExtractor()(sounds[0], sampling_rate=16_000, return_tensors="pt")
    with torch.no_grad():
        expected = stock(scaled.input_values).last_hidden_state[0].mean(0)
        frames = [speech.frozen(sound) for sound in (sounds[0], sounds[-1])]  # the first is padded
        means = Network(speech).to(frames[0].device).eval().audio_means(frames).cpu()
    assert (means[0] - expected).norm() < 0.002 * expected.norm()


@pytest.mark.parametrize("kind", ["wav2vec2", "hubert"])
@pytest.mark.parametrize("layers", [None, 1])
def test_training_moves_the_transformer_but_no_convolution_and_not_bert(
    small_encoders, sounds, kind, layers
):
    speech = Speech.pretrained(small_encoders[kind], layers)
    descent = Descent(Network(speech), PLAN)
    before = deepcopy(descent.network.state_dict())
    descent.step(as_batch(map(speech.frozen, sounds)), 8, 1)

    after = descent.network.state_dict()
    # A key's bias shifts all of a query's scores alike, so it gets no gradient.
    assert all(not before[name].equal(after[name]) or "k_proj.bias" in name for name in after)
    assert len(descent.network.encoder.encoder.layers) == (layers or 3)
    assert any("pos_conv" in name for name in after) == (layers is None)
    assert not any("conv_layers" in name for name in after)
    assert any("conv_layers" in name for name in speech.frozen.state_dict())
    for frozen in (speech.frozen, frozen_bert()[1]):
        assert all(not w.requires_grad and w.grad is None for w in frozen.parameters())


@pytest.mark.parametrize("kind", ["wav2vec2", "hubert", "confidence"])
def test_each_model_overfits_a_small_batch(small_encoders, sounds, kind, tmp_path):
    speech = None if kind == "confidence" else Speech.pretrained(small_encoders[kind], None)
    batch = as_batch(map(speech.frozen, sounds)) if speech else confidence_batch()
    torch.manual_seed(0)
    network = Network(speech)
    assert measure(network, batch, 1000)["loss"] > 0.3
    train(network, batch, batch, PLAN, 0, tmp_path / "checkpoint", lambda *_: None)
    figures = measure(network, batch, 1000)
    assert figures["cer"] == 0
    assert figures["loss"] < 0.2


def test_a_run_that_crashed_resumes_and_ends_as_an_unbroken_one_does(tmp_path):
    batch, steps = confidence_batch(), []

    def run(name, crash_at=2):
        def on_progress(done, round_number, _):
            if done > crash_at:
                raise InterruptedError
            steps.append(round_number is None)

        torch.manual_seed(0)
        network = Network(None)
        rounds = train(network, batch, batch, PLAN, 0, tmp_path / name, on_progress)
        return rounds, network.entailment.weight.tolist()

    unbroken = run("unbroken")
    with pytest.raises(InterruptedError):
        run("broken", crash_at=0.8)
    steps.clear()
    assert run("broken") == unbroken
    assert sum(steps) == 20


def test_the_weights_of_the_lowest_held_out_loss_are_kept(tmp_path):
    batch, network = confidence_batch(), Network(None)
    contrary = [Clip(clip.frames, clip.text_means, 1 - clip.is_right) for clip in batch]
    rounds = train(network, batch, contrary, PLAN, 0, tmp_path / "checkpoint", lambda *_: None)
    assert rounds[0]["loss"] < rounds[-1]["loss"]
    assert measure(network, contrary, 1000)["loss"] == pytest.approx(rounds[0]["loss"])


def test_a_fit_that_diverges_is_refused_unless_an_earlier_round_stands_in(tmp_path):
    batch, network = confidence_batch(), Network(None)

    def spoil_after_a_round(_done, round_number, _losses):
        if round_number:
            network.text.bias.data[:] = torch.nan

    rounds = train(network, batch, batch, PLAN, 0, tmp_path / "one", spoil_after_a_round)
    assert [past["loss"] for past in rounds] == [measure(network, batch, 1000)["loss"]]
    with pytest.raises(BadInputError, match="stopped being a number"):
        train(network, batch, [], PLAN, 0, tmp_path / "other", spoil_after_a_round)


def test_batches_hold_every_clip_once_with_little_padding():
    random = np.random.default_rng(0)
    clips = [Clip(torch.zeros(length, 0), None, None) for length in random.integers(50, 1500, 500)]
    batches = batches_by_length(clips, 8000, random)
    padded = [len(batch) * max(len(clip.frames) for clip in batch) for batch in batches]
    assert sorted(id(clip) for batch in batches for clip in batch) == sorted(map(id, clips))
    assert max(padded) <= 8000
    assert sum(padded) < 1.1 * sum(len(clip.frames) for clip in clips)


def test_a_folder_with_no_speech_encoder_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="no pretrained model"):
        Speech.pretrained(tmp_path, None)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(BadInputError, match="not a base model"):
        Speech.pretrained(tmp_path, None)

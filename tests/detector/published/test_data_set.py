from contextlib import nullcontext
from pathlib import Path

import jiwer
import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from detector.audio.clips import cut_clips
from detector.audio.decoding import stream_samples
from detector.errors import BadInputError
from detector.labels.mentions import said_terms, written_terms
from detector.labels.passages import Passage
from detector.labels.reference import mistakes_in
from detector.lexicon.terms import shipped_lexicon
from detector.metrics.engines import bleu, bleu_counts, compared_words, word_errors
from detector.text import alignment
from detector.text.normalisation import Normalisation
from detector.training.published.segments import (
    Labelled,
    Task,
    balanced,
    has_usable_length,
    label_passages,
    sentence_passages,
)
from detector.training.splits import named_splits, splits_of
from detector.transcripts.manifests import Row
from detector.transcripts.values import Word

texts = st.lists(st.sampled_from(["cough", "pain", "no", "left", "arm", "the"]), max_size=30)


def compare(written, said, normalisation=Normalisation.PUBLISHED):
    return normalisation.compare(written.split(), said.split())


def passages_of(written, said, word_ms=500):
    words = [Word(t, at * word_ms, (at + 1) * word_ms) for at, t in enumerate(written.split())]
    return sentence_passages(words, compare(written, said))


def labels_of(written, said):
    mistakes = mistakes_in(compare(written, said), shipped_lexicon())
    return label_passages(passages_of(written, said), mistakes, len(written.split()))


def row(name, audio=None, group=None, split=None):
    return Row(name, Path(f"{audio or name}.wav"), Path("t"), Path(f"{name}.txt"), "", group, split)


def test_the_published_normalisation_forgives_case_punctuation_and_inflection_and_no_more():
    assert not compare("she COUGHS, at night", "She coughed at night.").differences
    for written in ("um take two tablets", "take 2 tablets"):
        assert compare(written, "take two tablets").differences
        assert not compare(written, "take two tablets", Normalisation.EARMARK).differences


@given(texts, texts, st.sampled_from([20, 10_000]))
def test_smith_waterman_leaves_only_equal_words_between_its_differences(words, others, cells):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(alignment, "_MAX_PASSAGE_CELLS", cells)
        found = alignment.differences(words, others, alignment.smith_waterman)
    mended = list(words)
    for at in reversed(found):
        mended[at.first : at.stop] = others[at.other_first : at.other_stop]
    assert mended == others
    assert bool(found) == (words != others)


def test_sentences_are_labelled_for_all_errors_and_for_medical_ones():
    written = "Dr. Lee is in. I take civil court daily. It helps a lot. No pain today."
    said = "Dr. Lee is in. I take Symbicort daily. It helps a bit. No chest pain today."
    assert labels_of(written, said) == [(False, False), (True, True), (True, False), (True, True)]


def test_speech_missing_between_two_sentences_counts_for_neither():
    assert labels_of("It hurts. Since when?", "It hurts. Yes. Since when?") == [(False, False)] * 2


def test_a_transcript_with_no_punctuation_is_cut_where_the_reference_ends_its_sentences():
    passages = passages_of("how are you i am well", "How are you? I am well.", word_ms=6000)
    assert [(at.first, at.stop) for at in passages] == [(0, 3), (3, 6)]


def test_only_segments_of_1_to_30_seconds_are_kept():
    kept = [has_usable_length(Passage(0, 1, 0, ms)) for ms in (999, 1000, 30_000, 30_001)]
    assert kept == [False, True, True, False]


def test_balancing_keeps_all_of_the_rarer_class_unless_hours_are_short():
    segments = [
        Labelled("t", "r", "g", Passage(at, at + 1, 0, 18_000), (), at < 70, at < 10)
        for at in range(100)
    ]
    for task, hours, count in (
        (Task.ALL, 9, 30),
        (Task.MEDICAL, 9, 10),
        (Task.ALL, 0.055, 5),
        (Task.ALL, 1e-9, 1),
    ):
        even = balanced(segments, task, max_hours=hours)
        assert (len(set(even)), sum(s.is_wrong(task) for s in even)) == (2 * count, count)


def test_splits_are_80_10_10_by_recording_and_follow_the_manifest():
    rows = [row(f"{at}-{engine}", audio=str(at)) for at in range(20) for engine in "ab"]
    splits = splits_of(rows)
    assert all(splits[f"{at}-a"] == splits[f"{at}-b"] for at in range(20))
    counts = [list(splits.values()).count(name) for name in ("train", "validation", "test")]
    assert counts == [32, 4, 4]

    splits = splits_of([*rows, row("x", group="g", split="test"), row("y", group="g")])
    assert [name for name, split in splits.items() if split == "test"] == ["x", "y"]
    with pytest.raises(BadInputError, match="another split"):
        splits_of([row("x", "same", split="test"), row("y", "same", split="train")])


def test_a_row_that_names_no_split_takes_that_of_its_recording():
    rows = [row("x", "same", split="test"), row("y", "same"), row("z")]
    assert named_splits(rows) == {"x": "test", "y": "test", "z": None}


@given(st.lists(st.tuples(texts, texts.filter(bool)), min_size=1, max_size=4))
def test_wer_and_bleu_agree_with_jiwer_and_sacrebleu(transcripts):
    pairs = [compared_words(Normalisation.PUBLISHED.compare(*pair)) for pair in transcripts]
    written, said = ([" ".join(words) for words in side] for side in zip(*transcripts, strict=True))
    wer = sum(word_errors(*pair) for pair in pairs) / sum(len(pair[1]) for pair in pairs)
    assert wer == pytest.approx(jiwer.wer(said, written))
    assert 100 * bleu(sum(bleu_counts(*pair) for pair in pairs)) == pytest.approx(
        sacrebleu.corpus_bleu(written, [said]).score
    )


def test_style_costs_no_word_errors():
    comparison = compare("um an x ray of 2 ribs", "an xray of two lips", Normalisation.EARMARK)
    assert word_errors(*compared_words(comparison)) == 1


def test_each_term_is_counted_with_what_it_was_heard_as():
    comparison = compare(
        "I take civil court for headaches, and aspirin. No more.",
        "I take Symbicort for headache, and asparagus. No more fever.",
        Normalisation.EARMARK,
    )
    said, written = (find(comparison, shipped_lexicon()) for find in (said_terms, written_terms))
    assert [(at.term.text, at.is_right, at.counterpart) for at in said] == [
        ("Symbicort", False, "civil court"),
        ("headache", True, "headaches"),
        ("fever", False, ""),
    ]
    assert [(at.term.text, at.is_right) for at in written] == [
        ("headaches", True),
        ("aspirin", False),
    ]


def test_clips_are_the_recordings_own_samples_even_when_they_overlap_or_overrun(corpus):
    whole = np.concatenate(list(stream_samples(corpus / "a.ogg", "a")))
    end_ms = len(whole) // 16
    spans = [(45_000, 46_000), (0, 1000), (500, 25_000), (600, 700), (end_ms - 50, end_ms + 900)]
    clips = dict(cut_clips(lambda: nullcontext(corpus / "a.ogg"), spans))
    for start, end in spans:
        assert np.array_equal(clips[start, end], whole[16 * start : 16 * end])

import numpy as np

from detector.hearing.beam import Search
from detector.hearing.frames import FRAME_MS
from detector.hearing.ngram import NgramModel
from detector.hearing.pieces import heard_words, word_pieces
from detector.hearing.rescoring import rescored
from detector.hearing.values import BLANK, MAX_SURPRISE, STEPS_PER_NAT, Hearing, silent_surprise
from detector.training.adaptation.speech import Speech
from detector.training.adaptation.wording import known_texts, phrases_of

WORD_FRAMES = 10


def hearing_of(text):
    """Each piece sounds for two frames."""
    surprise = silent_surprise(WORD_FRAMES * len(text.split()))
    for at, word in enumerate(text.split()):
        for frame, piece in enumerate(np.repeat(word_pieces(word), 2), WORD_FRAMES * at + 1):
            surprise[frame, [piece, BLANK]] = 0, MAX_SURPRISE
    return Hearing(surprise, np.zeros(len(surprise), np.int8), len(surprise) * FRAME_MS)


def taught(heard, written, first_word=0):
    hearing = hearing_of(heard)
    speech = Speech(
        first_word * WORD_FRAMES * FRAME_MS, hearing.duration_ms, tuple(written.split())
    )
    return [" ".join(words) for words in known_texts(phrases_of([speech], hearing))]


def test_mistakes_are_put_right_and_matters_of_style_stay_as_heard():
    assert taught(
        "um take take two of the civil court daily", "Take 2 of the Symbicort daily."
    ) == ["um take take two of the symbicort daily"]


def test_the_encoder_is_never_taught_to_leave_words_out():
    assert taught("she has no fever today", "She has fever today.") == ["she has", "fever today"]


def test_speech_that_nobody_reviewed_teaches_nothing():
    assert taught("any fever at all no none", "No, none.", first_word=4) == ["no none"]


def test_the_language_model_settles_a_close_call_and_changes_nothing_else():
    hearing = hearing_of("take it in the morning")
    [heard], [meant] = word_pieces("it"), word_pieces("one")
    close = hearing.surprise[:, heard] == 0
    hearing.surprise[close, meant] = STEPS_PER_NAT // 2
    language = NgramModel.fit([["take", "one", "in", "the", "morning"]] * 5)
    read = rescored(hearing, language, Search(weight=0.5, word_bonus=1))
    assert " ".join(word.text for word in heard_words(read)) == "take one in the morning"
    assert (read.surprise[~close] == hearing.surprise[~close]).all()

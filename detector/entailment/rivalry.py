"""How the written words stand against their best rivals.

The encoder misspells rare terms, so beating what it spelt proves little. What tells a swapped drug
from a misspelt one is whether some other real word fits better than the written one.
"""

import numpy as np

from detector.entailment.context import Expectations
from detector.entailment.pairing import Dispute, Pairing
from detector.entailment.rivals import Rival, RivalFinder
from detector.entailment.table import Table
from detector.lexicon.frequency import frequency
from detector.lexicon.sounds import sound_likeness
from detector.lexicon.table import Term

_NATS_A_TIER = 2  # how much better a rarer term has to fit


def add_rivalry(
    table: Table,
    pairing: Pairing,
    finder: RivalFinder,
    rivals: dict[Dispute, list[Rival]],
    expectations: Expectations,
    mentioned: set[Term],
) -> None:
    for place, found in rivals.items():
        rows = slice(place.first, max(place.stop, place.first + 1))
        written = pairing.written_phrase(place.first, place.stop)
        heard = pairing.heard_phrase(place.heard_first, place.heard_stop)
        real = [rival for rival in found if finder.is_real(rival)]
        if found:
            best_gain = real[0].gain if real else -20
            nearest = max((sound_likeness(rival.words, heard) for rival in real), default=0)
            table.put(
                rows,
                real_gain=np.arcsinh(best_gain / 2),
                real_sounds_nearer=nearest - sound_likeness(written, heard),
            )
        if alikes := [(rival, rival.term) for rival in real if rival.term]:
            rival, term = max(alikes, key=lambda a: a[0].gain - _NATS_A_TIER * a[1].commonness)
            expected = expectations.get((place, rival.words), np.nan)
            more_expected = expected - expectations.get((place, written), np.nan)
            table.put(
                rows,
                alike_gain=np.arcsinh(rival.gain / 2),
                alike_behind=np.arcsinh((found[0].gain - rival.gain) / 2),
                alike_rarity=term.commonness,
                alike_frequency=frequency(term.text),
                alike_is_drug=term.is_drug,
                alike_mentioned=term in mentioned,
                alike_like_written=sound_likeness(rival.words, written),
                alike_expected=expected,
                alike_more_expected=more_expected,
                alike_all_told=np.arcsinh((rival.gain + more_expected) / 2),
            )

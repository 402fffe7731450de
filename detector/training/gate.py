"""Whether a challenger has earned the champion's place."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from detector.metrics.contest import Gain

_REAL_GAIN = "A real gain"
_LEAST_GAIN = 0.002  # less is not worth a change of model
_TOLERATED_LOSS = 0.01
_TOLERATED_ALARMS = 3  # more than the serving model raises, for each kind of simulated error

Figures = dict[str, Any]
Gains = Mapping[str, Gain | None]


@dataclass(frozen=True, slots=True)
class Condition:
    label: str
    passed: bool
    detail: str


DIVERGED = Condition("A sound fit", False, "Its fit diverged, so some scores are not numbers.")


@dataclass(frozen=True, slots=True)
class Gate:
    amounts: dict[str, float]
    champion: Figures
    challenger: Figures
    gains: dict[str, Gain | None]
    checks: list[Condition]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def reason(self) -> str:
        if self.passed:
            gain = next(check.detail for check in self.checks if check.label == _REAL_GAIN)
            return f"{gain} It is no worse on medical or simulated errors."
        return next(check.detail for check in self.checks if not check.passed)

    def as_json(self) -> dict[str, Any]:
        return {"passed": self.passed, "reason": self.reason} | asdict(self)


def conditions(
    shortfall: str | None, champion: Figures, challenger: Figures, gains: Gains
) -> list[Condition]:
    return [
        Condition("Enough validation audio", not shortfall, shortfall or "There is enough."),
        _real_gain(gains),
        _no_medical_loss(gains),
        _no_simulated_loss(champion["simulated"], challenger["simulated"]),
        _no_clear_loss_on_omissions(gains["gap_ap"]),
    ]


def _real_gain(gains: Gains) -> Condition:
    """A model that scores only segments can be compared only on them."""
    gain, unit = gains["word_ap"], "wrong words"
    if gain is None:
        gain, unit = gains["segment_ap"], "segments"
    if gain is None:
        return Condition(
            _REAL_GAIN, False, "The validation audio has no errors to compare them on."
        )
    is_real = gain.low > 0 and gain.value >= _LEAST_GAIN
    verdict = "It is better" if is_real else "It shows no real gain"
    return Condition(
        _REAL_GAIN, is_real, f"{verdict}: {_said(f'average precision on {unit}', gain)}."
    )


def _no_medical_loss(gains: Gains) -> Condition:
    """Doubt counts against the challenger: a loss need not be certain to refuse it."""
    label = "No loss on medical errors"
    names = {"medical_ap": "average precision", "medical_recall": "the share flagged"}
    measured = {words: gain for name, words in names.items() if (gain := gains[name])}
    if not measured:
        return Condition(label, True, "The validation audio has no medical errors.")
    is_kept = all(gain.value >= -_TOLERATED_LOSS and gain.high >= 0 for gain in measured.values())
    verdict = "No loss on medical errors" if is_kept else "It is worse on medical errors"
    changes = "; ".join(_said(words, gain) for words, gain in measured.items())
    return Condition(label, is_kept, f"{verdict}: {changes}.")


def _no_simulated_loss(champion: Figures, challenger: Figures) -> Condition:
    label = "No loss on simulated errors"
    for kind, before in champion.items():
        if (flagged := challenger[kind]["flagged"]) < before["flagged"]:
            detail = (
                f"It flags {flagged} of {before['errors']} simulated {kind} errors, "
                f"and the serving model flags {before['flagged']}."
            )
            return Condition(label, False, detail)
        alarms = challenger[kind]["false_alarms"]
        if alarms > before["false_alarms"] + _TOLERATED_ALARMS:
            detail = (
                f"It flags {alarms} of {before['errors']} places where the {kind} is right, "
                f"and the serving model flags {before['false_alarms']}."
            )
            return Condition(label, False, detail)
    detail = "It flags as many simulated drug, dose and negation errors, and few more right words."
    return Condition(label, True, detail)


def _no_clear_loss_on_omissions(gain: Gain | None) -> Condition:
    label = "No clear loss on omissions"
    if gain is None:
        return Condition(label, True, "Omissions could not be compared.")
    is_kept = gain.value >= -_TOLERATED_LOSS or gain.high >= 0
    verdict = "No clear loss on omissions" if is_kept else "It is worse on omissions"
    return Condition(label, is_kept, f"{verdict}: {_said('average precision', gain)}.")


def _said(figure: str, gain: Gain) -> str:
    value, low, high = (f"{100 * part:+z.1f}" for part in (gain.value, gain.low, gain.high))
    return f"{figure} changes by {value} points (95% interval {low} to {high})"

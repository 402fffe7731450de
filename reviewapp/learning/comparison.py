"""The gate's figures, as the rows of a version's page."""

from typing import Any, NamedTuple

from detector.lexicon.groups import Group
from detector.metrics.contest import LABELS

_NONE = "\u2013"
_SIMULATED = {"flagged": "Wrong {}", "false_alarms": "Right {}"}


class Row(NamedTuple):
    label: str
    champion: str
    challenger: str
    change: str = ""
    interval: str = ""
    verdict: str = ""  # "better" or "worse", where the interval leaves no doubt


def comparison_of(gate: dict[str, Any]) -> dict[str, Any]:
    sides = before, after = gate["champion"], gate["challenger"]
    overall = [
        Row(label, _percent(before[name]), _percent(after[name]), *_change(gate["gains"][name]))
        for name, label in LABELS.items()
        if any(side[name] is not None for side in sides)
    ]
    if overall:
        rates = (side["flags_per_1000"] for side in sides)
        overall.append(
            Row("Flags in 1,000 words", *(_NONE if r is None else f"{r:.1f}" for r in rates))
        )
    return {
        "checks": [check | {"detail": _without_label(check)} for check in gate["checks"]],
        "overall": overall,
        "groups": [
            {
                "name": name,
                "errors": figures["errors"],
                "recall": [_percent(side["groups"][name]["recall"]) for side in sides],
                "precision": [_of_flags(side["groups"][name]) for side in sides],
            }
            for name, figures in sorted(sides[0]["groups"].items(), key=_group_order)
        ],
        "simulated": [
            Row(
                label.format(kind).capitalize(),
                *(f"{side['simulated'][kind][name]} of {counts['errors']}" for side in sides),
            )
            for name, label in _SIMULATED.items()
            for kind, counts in sides[0]["simulated"].items()
            if name in counts  # earlier runs counted no false alarms
        ],
    }


def _group_order(group: tuple[str, Any]) -> int:
    """PostgreSQL does not keep the order of keys."""
    return [*Group, group[0]].index(group[0])


def _without_label(check: dict[str, str]) -> str:
    return check["detail"].removeprefix(f"{check['label']}: ")


def _percent(share: float | None) -> str:
    return _NONE if share is None else f"{share:.1%}"


def _of_flags(figures: dict[str, Any]) -> tuple[str, int]:
    return _percent(figures["flag_precision"]), figures["flags"]


def _change(gain: dict[str, float] | None) -> tuple[str, str, str]:
    if gain is None:
        return _NONE, "", ""
    value, low, high = (f"{100 * gain[part]:+z.1f}" for part in ("value", "low", "high"))
    verdict = "better" if gain["low"] > 0 else "worse" if gain["high"] < 0 else ""
    return value, f"{low} to {high}", verdict

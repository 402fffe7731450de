"""What frontend/src/charts draws. Each chart has its table beside it."""

from typing import Any

from reviewapp.dashboards.tables import Figure, Sheet, Table

Chart = dict[str, Any]

_TRENDS = {
    "Critical errors released per 100 consultations": ["critical_released_per_100"],
    "The engine\u2019s critical errors per 100 consultations": ["critical_per_100"],
    "The engine\u2019s word error rate": ["word_error_rate"],
    "The detector\u2019s precision and recall": ["detector_precision", "detector_recall"],
    "Flags per 1,000 words": ["flag_rate"],
    "Conversations released": ["conversations"],
}


def charts_of(sheet: Sheet) -> dict[str, list[Chart]]:
    charts = {}
    if "weeks" in sheet and len(sheet["weeks"].rows) > 1:  # one week is no trend
        charts["weeks"] = [_trend(sheet["weeks"], title, keys) for title, keys in _TRENDS.items()]
    if "calibration" in sheet:
        charts["calibration"] = [_calibration(sheet["calibration"])]
    return charts


def _trend(weeks: Table, title: str, keys: list[str]) -> Chart:
    lines = [[row.figures[key] for row in weeks.rows] for key in keys]
    figures = [figure for line in lines for figure in line]
    return {
        "title": title,
        "has_data": any(figure.basis for figure in figures),
        "label": f"{title}, by week. The table below has the figures.",
        "x": [row.name.rsplit(" ", 1)[0] for row in weeks.rows],
        "unit": figures[0].column.unit,
        "series": [
            {"name": line[0].column.title, "points": [_point(*pair) for pair in enumerate(line)]}
            for line in lines
        ],
    }


def _calibration(bins: Table) -> Chart:
    pairs = [(row.figures["expected"].value, row.figures["wrong"]) for row in bins.rows]
    known = [(round(100 * given, 1), wrong) for given, wrong in pairs if given is not None]
    diagonal = [{"x": at, "y": at} for at in (0, 100)]
    return {
        "has_data": bool(known),
        "label": "Words found wrong against the chance given. The table beside it has the figures.",
        "xTitle": "Chance of error that the detector gave (%)",
        "yTitle": "Found wrong",
        "unit": "%",
        "series": [
            {"name": "Words", "points": [_point(*pair) for pair in known]},
            {"name": "Perfectly calibrated", "points": diagonal, "isGuide": True},
        ],
    }


def _point(x: float, figure: Figure) -> dict[str, float | None]:
    factor = 100 if figure.column.unit == "%" else 1
    values = {"y": figure.value, "low": figure.low, "high": figure.high}
    return {"x": x, "isEstimate": figure.is_estimate} | {
        key: value and round(factor * value, 2) for key, value in values.items()
    }

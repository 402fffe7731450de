"""Speakers' labels at the start of lines or cues: `Doctor:`, `[doctor]`, `Jane Roe (0:03):`."""

import re
from collections import Counter
from collections.abc import Sequence

NAME = (
    r"[^\W\d_][\w.'\u2019-]{0,30}(?:,? [\w.'\u2019#-]{1,30}){0,3}"
    r"(?: \((?![\d:.]+\))[\w ./,-]{1,30}\))?"
)
NOBODY = "Unknown speaker"
_LABEL = re.compile(
    r"\[(?P<certain>(?:(?!\]:).){1,200})\]:"
    r"|\((?P<numbered>[Ss]peaker (?:\d+|\?))\):?"  # whisper.cpp
    r"|SPEAKER: (?P<announced>[SMF]\d+|UU)$"  # Speechmatics
    rf"|(?:\[(?P<bracketed>{NAME})\]"
    rf"|(?:\*\*)?(?P<plain>{NAME})(?:\*\*)?(?: ?:(?:\*\*)?(?!//|(?<=\d:)\d)|\t))"
)
_SCREEN_NAME = re.compile(r"\A([^:\[][^:]{0,79}):(?= )")
_ROLE = re.compile(
    r"(dr|doctor|patient|clinician|physician|provider|nurse|speaker|spk|guest|caller|channel"
    r"|interviewer|interviewee|interpreter|therapist|participant)"
    r"\.?([ #-]*\d+| [a-z]|_\w+)?( \(.*\))?|s\d+|(unknown|unidentified)( speaker)?"
    r"|(dr|mr|mrs|ms|miss)\.? .+|(doctor|nurse) (?-i:[A-Z]).*",
    re.IGNORECASE,
)
_BEFORE_DASH = re.compile(r"(.{1,40}?) [-\u2013\u2014]( .*)")
_UNNAMED = re.compile(
    r"(unknown|unidentified)( speaker)?|uu|(speaker ?)?\?|<na>|nan|n/a|null|none", re.IGNORECASE
)
_DOSE = re.compile(r"\s*\d[\d.,/]* ?(mg|mcg|g|ml|units?)\b", re.IGNORECASE)
_ADDRESSES_SOMEONE = re.compile(
    r"\b(hello|hi|good (morning|afternoon|evening))\b|\?$", re.IGNORECASE
)
_INITIALS = ("d", "p", "pt")  # alone, these may be a plan or a prothrombin time
_SOAP_HEADINGS = set("SOAP")
# A name with one of these words is a dictated heading or a noise, however often it comes.
_NOT_IN_NAMES = frozenset(
    """abdomen addendum advice age allergies allergy applause assessment blank_audio bp
    cardiovascular cc chest comment comments complaint conclusion cough coughs course crosstalk date
    diagnoses diagnosis disposition dob dose drug duration ears exam examination extremities eyes
    findings follow-up frequency general heart heent height history hpi id imaging impression
    inaudible indication indications information instructions investigations labs laughs laughter
    left lungs medication medications meds music name neck neuro noise note notes objective of pause
    plan pmh pressure problem problems procedure pulse rate reason recommendation recommendations
    respiratory result results review right ros route sig sighs signs silence skin status subjective
    summary symptoms system systems technique temperature time treatment unclear unintelligible
    vitals weight""".split()  # noqa: SIM905
)

Turn = tuple[str | None, str]


def speaker_named(name: object) -> str | None:
    text = "" if name is None else " ".join(str(name).split())
    return None if not text or _UNNAMED.fullmatch(text) else text


def is_a_role(label: str) -> bool:
    return _ROLE.fullmatch(label) is not None


def is_a_heading(label: str) -> bool:
    """Teams puts an employer after a name: "Roe, Ana (Leeds General Infirmary)"."""
    return not _NOT_IN_NAMES.isdisjoint(label.partition(" (")[0].lower().split())


def opens_with_a_name(line: str) -> bool:
    label = _LABEL.match(line)
    return label is not None and (bool(_sure_name(label)) or is_a_name(_name(label)))


def is_a_name(label: str) -> bool:
    """Rules out "Plan", "He said" and "Number one"."""
    if is_a_role(label):
        return True
    ends_like_one = " " not in label or not label.split()[-1].islower() or label.endswith(")")
    return ends_like_one and not is_a_heading(label)


def split_labels(lines: Sequence[str], *, in_cues: bool = False) -> list[Turn]:
    """Each line's speaker, and the rest of it. A line with no label has the speaker before it."""
    if in_cues and _has_screen_names(lines):
        lines = [_SCREEN_NAME.sub(r"[\1]:", line) for line in lines]
    else:
        lines = _with_colons_for_dashes(lines)
    labels = [_LABEL.match(line) for line in lines]
    speakers = _speakers(labels, in_cues)
    turns: list[Turn] = []
    speaker = None
    for line, label in zip(lines, labels, strict=True):
        if label and (_sure_name(label) or _name(label) in speakers):
            speaker, line = speaker_named(_name(label)), line[label.end() :].lstrip()
        turns.append((speaker, line))
    return turns


def labelled(turns: Sequence[Turn], *, in_cues: bool = False) -> list[Turn]:
    """Each turn's label and text. Where `Name:` would not be read back, labels are `[Name]:`."""
    has_speakers = any(speaker for speaker, _ in turns)
    usual = [(f"{speaker or NOBODY}:" if has_speakers else None, text) for speaker, text in turns]
    said = [(speaker, " ".join(text.split())) for speaker, text in turns]
    lines = [as_line((label, text)) for (label, _), (_, text) in zip(usual, said, strict=True)]
    if split_labels(lines, in_cues=in_cues) == said:
        return usual
    return [(f"[{speaker or NOBODY}]:", text) for speaker, text in turns]


def as_line(turn: Turn) -> str:
    return " ".join(filter(None, turn))


def _has_screen_names(lines: Sequence[str]) -> bool:
    """Zoom opens each cue with whatever its speaker typed, such as "ana's iPhone (2)"."""
    names = [match[1] for match in map(_SCREEN_NAME.match, lines) if match]
    cast = set(names)
    is_usual = 3 * len(names) >= 2 * len(lines) and 3 * len(cast) <= 2 * len(names)
    return is_usual and not any(map(is_a_heading, cast))


def _with_colons_for_dashes(lines: Sequence[str]) -> Sequence[str]:
    """Where two roles open most lines or take turns, as in "Doctor - Any pain?"."""
    matches = enumerate(map(_BEFORE_DASH.fullmatch, lines))
    turns = {at: match for at, match in matches if match and _may_be_a_role(match[1])}
    cast = {turn[1] for turn in turns.values()}
    if len(cast) < 2 or (2 * len(turns) <= len(lines) and len(turns) == len(cast)):
        return lines
    return [turns[at].expand(r"\1:\2") if at in turns else line for at, line in enumerate(lines)]


def _may_be_a_role(label: str) -> bool:
    return is_a_role(label) or label.lower() in _INITIALS


def _sure_name(label: re.Match[str]) -> str:
    return label["certain"] or label["numbered"] or label["announced"] or ""


def _name(label: re.Match[str]) -> str:
    return _sure_name(label) or label["bracketed"] or label["plain"]


def _drugs(labels: list[re.Match[str] | None]) -> set[str]:
    """The names that only ever stand before a dose: "Lisinopril: 10 mg"."""
    dosed, others = set[str](), set[str]()
    for label in filter(None, labels):
        (dosed if _DOSE.match(label.string, label.end()) else others).add(_name(label))
    return {name for name in dosed - others if not is_a_role(name) and len(name) > 2}


def _speakers(labels: list[re.Match[str] | None], in_cues: bool) -> set[str]:
    """Tell speakers from a dictated "Plan:" or "Allergies:", which are words to be checked.

    A role is a speaker. Other names must take turns, as headings do not.
    """
    found = [_name(label) for label in labels if label]
    fit = {name for name in set(found) if not is_a_heading(name)} - _drugs(labels)
    fit -= _SOAP_HEADINGS if fit >= _SOAP_HEADINGS else set()
    names = [name for name in found if name in fit]
    initials = {name for name in fit if name.lower() in _INITIALS}
    roles = set(filter(is_a_role, fit))
    if len(roles | initials) > 1:
        roles |= initials
    likely = roles | set(filter(is_a_name, fit))
    counts = Counter(name for name in names if name in likely)
    recurring = {name for name, count in counts.items() if count > 1}
    if 2 * len(names) <= len(found) and not recurring:  # "Patient: Jane Roe", among headings
        return {name for name in roles if name.lower() != "patient"}
    if in_cues and labels[0] and found[0] in likely:  # subtitles may name a speaker only once
        return likely
    if len(counts) > 1 and counts.total() == len(labels):
        has_full_names = all(" " in name or name in roles for name in likely)
        is_talk = any(_ADDRESSES_SOMEONE.search(label.string) for label in labels[:-1] if label)
        if recurring or has_full_names or is_talk:
            return likely
    full_names = {name for name in likely if " " in name and name.istitle()}
    if in_cues and len(recurring | full_names) > 1:
        return likely
    takes_turns = 6 * counts.total() >= len(labels)
    if recurring and takes_turns:  # in a dialogue, a full name need speak only once
        return roles | recurring | full_names
    return roles | (recurring & initials)

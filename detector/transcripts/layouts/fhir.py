"""A FHIR R4 DocumentReference, whose attachment is the text export."""

import json
import re
from base64 import b64decode, b64encode

from detector.transcripts.layouts import Json
from detector.transcripts.limits import UnreadableError
from detector.transcripts.notice import Notice
from detector.transcripts.plain_text import read_plain_text, write_text
from detector.transcripts.values import Segment, Transcript

NAME, ENGINE = "FHIR", ""
_NOTE = {"system": "http://loinc.org", "code": "34109-9", "display": "Note"}


def matches(message: Json) -> bool:
    return message.get("resourcetype") == "DocumentReference"


def read(messages: list[Json]) -> list[Segment]:
    return list(read_plain_text(attached_text(messages)).segments)


def attached_text(messages: list[Json]) -> str:
    if len(messages) > 1:
        raise UnreadableError("this file holds several FHIR documents; give one")
    for content in messages[0]["content"]:
        attachment = content["attachment"]
        if attachment.get("contenttype", "").startswith("text/plain") and "data" in attachment:
            return b64decode(attachment["data"]).decode()
    raise UnreadableError("the FHIR document holds no plain text, and links are never followed")


def write(transcript: Transcript, notice: Notice | None) -> bytes:
    text = write_text(transcript, notice) or b"\n"
    about = notice or Notice()
    details = about.details
    patient, encounter, clinician = map(details.get, ("Patient", "Encounter", "Clinician"))
    attachment = {
        "contentType": "text/plain; charset=utf-8",
        "language": "en",
        "data": b64encode(text).decode(),
        "size": len(text),
        "title": details.get("Title", "Transcript"),
    }
    resource = {
        "resourceType": "DocumentReference",
        "identifier": about.identifier and [{"value": about.identifier}],
        "status": _status(about),
        "docStatus": _standing(about),
        "type": {"coding": [_NOTE], "text": "Transcript"},
        "subject": patient and _reference("Patient", patient),
        "date": about.date and about.date.astimezone(about.date.tzinfo).isoformat("T", "seconds"),
        "author": clinician and [{"display": clinician}],
        "description": notice and notice.statement,
        "content": [{"attachment": attachment}],
        "context": encounter and {"encounter": [_reference("Encounter", encounter)]},
    }
    given = {key: value for key, value in resource.items() if value}  # FHIR allows no empty value
    return json.dumps(given, ensure_ascii=False, indent=2).encode() + b"\n"


def _status(notice: Notice) -> str:
    if notice.is_rejected:
        return "entered-in-error"
    return "superseded" if notice.is_superseded else "current"


def _standing(notice: Notice) -> str:
    if notice.is_rejected:
        return "entered-in-error"
    return {None: "preliminary", 1: "final"}.get(notice.release, "amended")


def _reference(kind: str, given: str) -> Json:
    """A record number is not the server's id: taken for one, it could name another patient."""
    if re.fullmatch(rf"{kind}/[A-Za-z0-9.-]{{1,64}}", given):
        return {"reference": given}
    return {"type": kind, "identifier": {"value": given}}

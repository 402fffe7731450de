"""A Word document's text, as lines for the other readers. A table's row is a line with tabs.

Only the body is unpacked, and only up to a limit: python-docx would load every part whole.
"""

import io
import re
import zlib
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from detector.transcripts.limits import UnreadableError
from detector.transcripts.notice import STATEMENT

_MAX_XML_BYTES = 64 * 1024**2
_MAX_NODES = 1_500_000
_MAX_WALKED = 400_000
_MAX_PARTS = 20_000  # Teams adds a portrait for each turn
_BODY = re.compile(r"word/document\d*\.xml")
_NOT_SAID = ("{*}drawing", "{*}pict", "{*}AlternateContent", "{*}moveFrom", "{*}del", "{*}tabs")
_FORMER_STYLES = "{*}pPrChange"
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_IN_A_ROW = {"tc": "\t", "noBreakHyphen": "-"}
_WALKED = ("t", "p", "pStyle", "tr", "tc", *_CHARACTERS)
_TOO_LARGE = "the Word file unpacks to far more than a transcript would"
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def word_text(content: bytes) -> str:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        document = etree.fromstring(_body(content), parser)
    except (etree.XMLSyntaxError, *_DAMAGE) as error:
        raise UnreadableError("the Word file is damaged, locked or nested too deeply") from error
    etree.strip_elements(document, *_NOT_SAID, _FORMER_STYLES)
    paragraphs = _paragraphs(document)
    if paragraphs and STATEMENT.match(paragraphs[0]):
        paragraphs[0] = paragraphs[0].replace("\n", "\n# ")  # as the text export has its details
    return "\n".join(paragraphs)


def _body(content: bytes) -> bytes:
    if content.count(b"PK\x01\x02") > _MAX_PARTS:
        raise UnreadableError(_TOO_LARGE)
    with ZipFile(io.BytesIO(content)) as archive:
        part = next((part for part in archive.infolist() if _BODY.fullmatch(part.filename)), None)
        if part is None or part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise UnreadableError(
                "this archive is no Word document; unpack it, or save a spreadsheet as CSV"
            )
        if part.file_size > _MAX_XML_BYTES:
            raise UnreadableError(_TOO_LARGE)
        with archive.open(part) as file:
            xml = file.read(_MAX_XML_BYTES)
    nodes = xml.count(b"<") - xml.count(b"</") + 2 * xml.count(b"=")
    if nodes > _MAX_NODES or b"<!DOCTYPE" in xml or b"\0" in xml[:8]:
        raise UnreadableError(_TOO_LARGE)
    return xml


def _paragraphs(document: Any) -> list[str]:
    paragraphs: list[str] = []
    pieces: list[str] = []
    row_depth, is_title = 0, False
    walk = etree.iterwalk(document, ("start", "end"), [f"{{*}}{name}" for name in _WALKED])
    for count, (event, node) in enumerate(walk):
        if count > 2 * _MAX_WALKED:
            raise UnreadableError(_TOO_LARGE)
        kind = node.tag.rpartition("}")[2]
        if event == "start":
            row_depth += kind == "tr"
        elif kind == "t":
            pieces.append(node.text or "")
        elif kind == "pStyle":
            is_title = "Title" in node.values() and not paragraphs  # further down, it was dictated
        elif kind == "tr" or (kind == "p" and not row_depth):
            row_depth -= kind == "tr"
            if pieces and not is_title and (text := "".join(pieces).replace(" \t", "\t").rstrip()):
                paragraphs.append(text)
            pieces, is_title = [], False
        else:
            pieces.append((_IN_A_ROW if row_depth else _CHARACTERS).get(kind, " "))
    return paragraphs

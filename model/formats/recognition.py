"""Finds a file's format: by `--format`, then by its suffix, then by its content.

The suffix gives way only if the content does not fit it and plainly is of another format.
"""

import re
from pathlib import PurePath

from model.formats.common.cursor import LINE_END
from model.formats.common.input_file import InputFile
from model.formats.common.rows import UnreadableFileError
from model.formats.json.values import has_object_line
from model.formats.registry import FORMATS, FileFormat

_UNSUPPORTED_BINARY = {
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Office file; save the sheet as CSV or .xlsx",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it, or use gzip or xz",
    rb"\x1f\x8b|\xfd7zXZ": "compressed twice; unpack it once",
    rb"PAR1": "a Parquet file; export it as JSON Lines or CSV",
    rb"(?s).{257}ustar[\0 ]": "a tar archive; unpack it",
}
_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype )?html", re.IGNORECASE)
# Read as plain text, these would give markup for words, or one record for a whole catalogue.
_UNSUPPORTED_TEXT = {
    "an RTF document": r"\A\{\\rtf",
    "MARC in mnemonic form": r"\A\s*=LDR  ",
    "MARC as lines of text": r"\A\s*\d{9} (?:FMT|LDR) |^245 .. ?[$|‡]a",
    "Scopus' plain-text export": r"(?i)\A\s*Scopus\s+EXPORT DATE|^SOURCE: Scopus$",
    "PubMed's plain-text export": r"(?s)\A\s*1[.:] (?>(?:(?!^2[.:] ).)*?PMID: \d).*^2[.:] ",
    "Ovid's plain-text export": r"(?s)\A(?>.*?^<1>$).*^<2>$",
}
# Other databases' plain-text exports label each record's title and abstract.
_TITLE_LABEL = re.compile(r"(?m)^ *(?:(?:Title|TITLE)(?: *:|\n +\S)|(?:TI|T1)(?::| *-|  ))")
_ABSTRACT_LABEL = re.compile(
    r"(?m)^ *(?:(?:Abstract|ABSTRACT)(?: *:|\n +\S)|(?:AB|N2)(?::| *-|  ))"
)


def binary_format(head: bytes, forced: FileFormat | None) -> FileFormat | None:
    """The format of a file that is not to be decoded as text, from its first bytes."""
    if forced and forced.signature:
        return forced
    for signature, what in _UNSUPPORTED_BINARY.items():
        if re.match(signature, head):
            raise UnreadableFileError(f"it is {what}")
    for candidate in FORMATS.values():
        if candidate.signature and re.match(candidate.signature, head):
            if forced:
                raise UnreadableFileError(f"it is {candidate.name}, not {forced.name}")
            return candidate
    return None


def text_format(file: InputFile) -> FileFormat:
    """The format of a text file for which the user named none."""
    if _WEB_PAGE.match(file.head()):
        raise _refusal("a web page, as a failed download leaves")
    named = _by_suffix(file.name)
    if named and named.recognise and named.recognise(file):
        return named
    for candidate in FORMATS.values():
        if candidate.recognise and candidate.recognise(file):
            return candidate
    if named and named.signature:
        raise UnreadableFileError(f"it is named like {named.name}, but holds text of no known kind")
    if named:
        return named
    if has_object_line(file):  # With a broken first line.
        return FORMATS["jsonl"]
    if file.names.given():
        return FORMATS["csv"]
    _refuse_exports(LINE_END.sub("\n", file.head()))
    return FORMATS["text"]


def _by_suffix(name: str) -> FileFormat | None:
    suffix = PurePath(name).suffix
    return next((row for row in FORMATS.values() if suffix in row.suffixes), None)


def _refuse_exports(head: str) -> None:
    for what, pattern in _UNSUPPORTED_TEXT.items():
        if re.search(pattern, head, re.MULTILINE):
            raise _refusal(what)
    if len(_TITLE_LABEL.findall(head)) > 1 and len(_ABSTRACT_LABEL.findall(head)) > 1:
        raise _refusal("a plain-text export of several records")


def _refusal(what: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"it is {what}; export the records as RIS, CSV, JSON or XML, "
        "or read the file as one text with --format text"
    )

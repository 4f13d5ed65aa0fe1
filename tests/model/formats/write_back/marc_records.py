"""Made-up MARC records, built and read with pymarc."""

import io

import pymarc

LEADER = "00000nam a2200000 i 4500"


def field(tag, indicators="  ", **subfields):
    coded = [pymarc.Subfield(code.lstrip("_"), value) for code, value in subfields.items()]
    return pymarc.Field(tag, pymarc.Indicators(*indicators), coded)


def record(*fields, number="r1"):
    start = [pymarc.Field("001", data=number), field("245", "10", a="Roots of wheat")]
    return pymarc.Record(leader=LEADER, fields=[*start, *fields])


def record_of_length(length):
    padded = record(*(field("949", a="x" * 9000) for _ in range(10)), field("950", a=""))
    padded["950"]["a"] = "x" * (length - len(padded.as_marc()))
    return padded.as_marc()


def in_marc8(utf8_record):
    """For the letters of `words`, by MARC-8's table: the diaeresis is E8, before its letter."""

    def encode(text):
        return text.replace("ï", "\xe8i").replace("ü", "\xe8u").encode("latin-1")

    fields = [
        pymarc.RawField(f.tag, data=encode(f.data))
        if f.control_field
        else pymarc.RawField(f.tag, f.indicators, [pymarc.Subfield(c, encode(v)) for c, v in f])
        for f in utf8_record.fields
    ]
    return pymarc.Record(leader=LEADER.replace(" a22", "  22"), fields=fields, to_unicode=False)


def as_xml(records, prefix=""):
    elements = "\n".join(pymarc.record_to_xml(one).decode() for one in records)
    xml = f'<collection xmlns="http://www.loc.gov/MARC21/slim">\n{elements}\n</collection>'
    if prefix:
        xml = xml.replace("</", f"<\0/{prefix}:").replace("xmlns=", f"xmlns:{prefix}=")
        xml = xml.replace("<", f"<{prefix}:").replace(f"<{prefix}:\0", "<")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def read_xml(data):
    return pymarc.parse_xml_to_array(io.BytesIO(data), strict=True)

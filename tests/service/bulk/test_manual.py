"""Every command in docs/bulk.md, run by a shell as it stands on the page."""

import csv
import gzip
import os
import re
import subprocess
from pathlib import Path

import bibtexparser
import pymarc
import pytest
import rispy

from tests.model.formats.binary_samples import pdf
from tests.model.formats.reading import sample
from tests.model.formats.write_back.marc_records import as_xml, field, read_xml, record
from tests.service.bulk.command import HYANS, results, write_records

PAGE = (Path(__file__).parents[3] / "docs/bulk.md").read_text()
COMMANDS = {
    section.partition("\n")[0]: "".join(blocks)
    for section in PAGE.split("\n## ")
    if (blocks := re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
}
TITLE = "The minimum wage and youth employment"
ABSTRACT = "We estimate the effect of the minimum wage on youth employment in small firms."


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def follow_dspace(folder, run):
    (folder / "export.csv").write_text(
        "id,collection,dc.title[en_US],dc.description.abstract[en_US],dc.subject[en_US]\n"
        f"1,123/4,{TITLE},{ABSTRACT},Labour||Teenagers\n2,123/4,{TITLE},{ABSTRACT},\n"
    )
    run()
    first, second = (row["dc.subject[en_US]"] for row in table(folder / "import.csv"))
    new = [phrase for phrase in second.split("||") if phrase not in ("labour", "teenagers")]
    assert first.split("||") == ["Labour", "Teenagers", *new] and "minimum wage" in new
    assert table(folder / "gaps.csv") == [{"id": "2", "dc.subject[en_US]": second}]
    apart = table(folder / "apart.csv")[0]
    assert apart == {"id": "1", "local.subject.generated[en]": "||".join(new)}


def follow_marc(folder, run):
    original = record(field("520", a=ABSTRACT))
    original["245"]["a"] = TITLE
    (folder / "catalogue.mrc").write_bytes(original.as_marc())
    (folder / "catalogue.xml").write_text(as_xml([original]))
    (folder / "stw.ttl").write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        '<http://example.org/stw/1> a skos:Concept ; skos:prefLabel "Minimum wage"@en .\n'
    )
    run()
    (binary,) = pymarc.MARCReader((folder / "indexed.mrc").read_bytes())
    (xml,) = read_xml((folder / "indexed.xml").read_bytes())
    assert "minimum wage" in [phrase["a"] for phrase in binary.get_fields("653")]
    assert [f"${code} {value}" in PAGE for code, value in xml["650"]] == [True] * 4


def follow_zotero(folder, run):
    (folder / "library.ris").write_text(f"TY  - JOUR\nTI  - {TITLE}\nAB  - {ABSTRACT}\nER  - \n")
    (folder / "library.bib").write_text(f"@misc{{a, title={{{TITLE}}}, abstract={{{ABSTRACT}}}}}")
    run()
    (entry,) = bibtexparser.parse_string((folder / "tagged.bib").read_text()).entries
    assert "minimum wage" in rispy.loads((folder / "tagged.ris").read_text())[0]["keywords"]
    assert len(entry["keywords"].split(", ")) >= 3


def follow_pdfs(folder, run):
    (folder / "papers").mkdir()
    for name in ("b.pdf", "a.pdf"):
        (folder / "papers" / name).write_bytes(pdf(f"{TITLE}. {ABSTRACT}"))
    run()
    for output in ("phrases.csv", "whole-texts.csv"):
        first, second = table(folder / output)
        assert "a.pdf" in first["id"] and "minimum wage" in second["present"]


def write_works(folder):
    (folder / "works").mkdir()
    works = write_records(folder / "works.jsonl", 3).read_bytes()
    for name in ("1.jsonl.gz", "2.jsonl.gz"):
        (folder / "works" / name).write_bytes(gzip.compress(works))


def follow_results(folder, run):
    (folder / "harvest.xml").write_text(sample("oai-dc.xml"))
    write_works(folder)
    assert [row["id"] for row in results(run())] == ["r1", "r2"]
    assert [row["id"] for row in results((folder / "phrases.jsonl").read_bytes())] == [0, 1, 2] * 2
    assert [row["absent"] for row in table(folder / "present.csv")] == [""] * 3


def follow_shards(folder, run):
    write_works(folder)
    run()
    assert [row["id"] for row in results((folder / "phrases-0.jsonl").read_bytes())] == [0, 1]


FOLLOW = {
    "A DSpace repository": follow_dspace,
    "A MARC catalogue": follow_marc,
    "A Zotero library": follow_zotero,
    "A folder of PDFs": follow_pdfs,
    "Results": follow_results,
    "Cores, GPUs and machines": follow_shards,
}


@pytest.mark.parametrize("heading", COMMANDS)
def test_the_commands_do_what_their_section_says(tmp_path, heading):
    def run():
        path = f"{Path(HYANS).parent}{os.pathsep}{os.environ['PATH']}"
        shell = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", COMMANDS[heading]],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            timeout=300,
        )
        assert shell.returncode == 0, shell.stderr.decode()
        return shell.stdout

    FOLLOW[heading](tmp_path, run)

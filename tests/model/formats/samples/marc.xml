<?xml version="1.0" encoding="UTF-8"?>
<collection xmlns="http://www.loc.gov/MARC21/slim">
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">r1</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Graph colouring with neural networks /</subfield><subfield code="c">the institute.</subfield></datafield>
  <datafield tag="500" ind1=" " ind2=" "><subfield code="a">Includes an index.</subfield></datafield>
  <datafield tag="520" ind1="3" ind2=" "><subfield code="a">We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</subfield></datafield>
  <datafield tag="650" ind1=" " ind2="0"><subfield code="a">graph colouring.</subfield></datafield>
  <datafield tag="650" ind1=" " ind2="0"><subfield code="a">neural networks.</subfield></datafield>
</record>
<record>
  <leader>00000nam a2200000 i 4500</leader>
  <controlfield tag="001">r2</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">Drought tolerance in spring wheat /</subfield><subfield code="c">the institute.</subfield></datafield>
  <datafield tag="500" ind1=" " ind2=" "><subfield code="a">Includes an index.</subfield></datafield>
  <datafield tag="520" ind1="3" ind2=" "><subfield code="a">Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</subfield></datafield>
  <datafield tag="650" ind1=" " ind2="0"><subfield code="a">drought tolerance.</subfield></datafield>
  <datafield tag="650" ind1=" " ind2="0"><subfield code="a">wheat.</subfield></datafield>
</record>
</collection>

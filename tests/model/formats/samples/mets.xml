<?xml version="1.0" encoding="UTF-8"?>
<mets xmlns="http://www.loc.gov/METS/" xmlns:mods="http://www.loc.gov/mods/v3" OBJID="r1">
  <dmdSec ID="d1"><mdWrap MDTYPE="MODS"><xmlData>
    <mods:titleInfo><mods:title>Graph colouring with neural networks</mods:title></mods:titleInfo>
    <mods:abstract>We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</mods:abstract>
    <mods:note displayLabel="Keywords">graph colouring, neural networks</mods:note>
  </xmlData></mdWrap></dmdSec>
</mets>
<?xml version="1.0" encoding="UTF-8"?>
<mets xmlns="http://www.loc.gov/METS/" xmlns:mods="http://www.loc.gov/mods/v3" OBJID="r2">
  <dmdSec ID="d1"><mdWrap MDTYPE="MODS"><xmlData>
    <mods:titleInfo><mods:title>Drought tolerance in spring wheat</mods:title></mods:titleInfo>
    <mods:abstract>Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</mods:abstract>
    <mods:note displayLabel="Keywords">drought tolerance, wheat</mods:note>
  </xmlData></mdWrap></dmdSec>
</mets>

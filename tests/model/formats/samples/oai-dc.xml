<?xml version="1.0" encoding="UTF-8"?>
<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<ListRecords>
<record>
  <header><identifier>r1</identifier></header>
  <metadata><oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/">
    <dc:identifier>https://example.org/r1</dc:identifier>
    <dc:title>Graph colouring with neural networks</dc:title>
    <dc:description>12 pages</dc:description>
    <dc:description xml:lang="en">Ce mémoire présente les résultats de nos travaux, puis les compare à ceux qui ont été publiés dans les dix dernières années par les autres équipes.</dc:description>
    <dc:description xml:lang="fr">We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</dc:description>
    <dc:subject>graph colouring</dc:subject><dc:subject>neural networks</dc:subject>
  </oai_dc:dc></metadata>
</record>
<record>
  <header><identifier>r2</identifier></header>
  <metadata><oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/">
    <dc:identifier>https://example.org/r2</dc:identifier>
    <dc:title>Drought tolerance in spring wheat</dc:title>
    <dc:description>12 pages</dc:description>
    <dc:description xml:lang="en">Ce mémoire présente les résultats de nos travaux, puis les compare à ceux qui ont été publiés dans les dix dernières années par les autres équipes.</dc:description>
    <dc:description xml:lang="fr">Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</dc:description>
    <dc:subject>drought tolerance</dc:subject><dc:subject>wheat</dc:subject>
  </oai_dc:dc></metadata>
</record>
<resumptionToken completeListSize="2"/>
</ListRecords>
</OAI-PMH>

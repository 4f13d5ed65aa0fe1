<?xml version="1.0" encoding="UTF-8"?>
<records>
<record>
  <journalTitle>Journal of Examples</journalTitle>
  <doi>r1</doi>
  <title language="eng">Graph colouring with neural networks</title>
  <abstract language="eng">We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</abstract>
  <keywords language="eng"><keyword>graph colouring</keyword><keyword>neural networks</keyword></keywords>
</record>
<record>
  <journalTitle>Journal of Examples</journalTitle>
  <doi>r2</doi>
  <title language="eng">Drought tolerance in spring wheat</title>
  <abstract language="eng">Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</abstract>
  <keywords language="eng"><keyword>drought tolerance</keyword><keyword>wheat</keyword></keywords>
</record>
</records>

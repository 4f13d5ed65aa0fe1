<?xml version="1.0" encoding="UTF-8"?>
<eprints xmlns="http://eprints.org/ep2/data/2.0">
<eprint>
  <eprintid>r1</eprintid>
  <documents><document><docid>7</docid><eprintid>r1</eprintid></document></documents>
  <eprint_status>archive</eprint_status>
  <title>Graph colouring with neural networks</title>
  <keywords>graph colouring, neural networks</keywords>
  <abstract>We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</abstract>
</eprint>
<eprint>
  <eprintid>r2</eprintid>
  <documents><document><docid>7</docid><eprintid>r2</eprintid></document></documents>
  <eprint_status>archive</eprint_status>
  <title>Drought tolerance in spring wheat</title>
  <keywords>drought tolerance, wheat</keywords>
  <abstract>Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</abstract>
</eprint>
</eprints>

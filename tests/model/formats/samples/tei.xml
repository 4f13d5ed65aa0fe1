<?xml version="1.0" encoding="UTF-8"?>
<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">
<TEI>
  <teiHeader>
    <fileDesc>
      <titleStmt><title level="a" type="main">Graph colouring with neural networks</title></titleStmt>
      <sourceDesc><biblStruct><idno type="MD5">0F</idno><idno type="DOI">r1</idno></biblStruct></sourceDesc>
    </fileDesc>
    <profileDesc>
      <textClass><keywords><term>graph colouring</term><term>neural networks</term></keywords></textClass>
      <abstract><div><p>We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</p></div></abstract>
    </profileDesc>
  </teiHeader>
  <text>
    <body><div><head>Methods</head><p>We measured CO<hi rend="sub">2</hi><ref type="bibr">[3]</ref> daily.</p></div></body>
    <back><listBibl><biblStruct><idno type="DOI">cited</idno></biblStruct></listBibl></back>
  </text>
</TEI>
<TEI>
  <teiHeader>
    <fileDesc>
      <titleStmt><title level="a" type="main">Drought tolerance in spring wheat</title></titleStmt>
      <sourceDesc><biblStruct><idno type="MD5">0F</idno><idno type="DOI">r2</idno></biblStruct></sourceDesc>
    </fileDesc>
    <profileDesc>
      <textClass><keywords><term>drought tolerance</term><term>wheat</term></keywords></textClass>
      <abstract><div><p>Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</p></div></abstract>
    </profileDesc>
  </teiHeader>
  <text>
    <body><div><head>Methods</head><p>We measured CO<hi rend="sub">2</hi><ref type="bibr">[3]</ref> daily.</p></div></body>
    <back><listBibl><biblStruct><idno type="DOI">cited</idno></biblStruct></listBibl></back>
  </text>
</TEI>
</teiCorpus>

<?xml version="1.0" encoding="UTF-8"?>
<pmc-articleset>
<article>
  <front><article-meta>
    <article-id pub-id-type="publisher-id">local</article-id><article-id pub-id-type="doi">r1</article-id>
    <title-group><article-title>Graph colouring with neural networks</article-title></title-group>
    <abstract abstract-type="summary"><p>This summary for lay readers is longer than the abstract, as such summaries often are, and it must not be taken for it.</p></abstract>
    <abstract><sec><title>Results</title><p>We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</p></sec></abstract>
    <kwd-group><kwd>graph colouring</kwd><kwd>neural networks</kwd></kwd-group>
  </article-meta></front>
  <body><sec><label>1</label><title>Methods</title><p>We measured CO<sub>2</sub><xref ref-type="bibr">3</xref> daily.</p></sec></body>
  <back><ref-list><ref><article-title>A cited work</article-title></ref></ref-list></back>
</article>
<article>
  <front><article-meta>
    <article-id pub-id-type="publisher-id">local</article-id><article-id pub-id-type="doi">r2</article-id>
    <title-group><article-title>Drought tolerance in spring wheat</article-title></title-group>
    <abstract abstract-type="summary"><p>This summary for lay readers is longer than the abstract, as such summaries often are, and it must not be taken for it.</p></abstract>
    <abstract><sec><title>Results</title><p>Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</p></sec></abstract>
    <kwd-group><kwd>drought tolerance</kwd><kwd>wheat</kwd></kwd-group>
  </article-meta></front>
  <body><sec><label>1</label><title>Methods</title><p>We measured CO<sub>2</sub><xref ref-type="bibr">3</xref> daily.</p></sec></body>
  <back><ref-list><ref><article-title>A cited work</article-title></ref></ref-list></back>
</article>
</pmc-articleset>

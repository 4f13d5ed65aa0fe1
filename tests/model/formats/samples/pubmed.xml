<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation>
  <PMID Version="1">r1</PMID>
  <Article>
    <Journal><Title>A Journal</Title></Journal>
    <ArticleTitle>Graph colouring with neural networks</ArticleTitle>
    <Abstract>
      <AbstractText Label="RESULTS">We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</AbstractText>
      <CopyrightInformation>© The publisher</CopyrightInformation>
    </Abstract>
  </Article>
  <CommentsCorrectionsList><CommentsCorrections><PMID>cited</PMID></CommentsCorrections></CommentsCorrectionsList>
  <KeywordList><Keyword>graph colouring</Keyword><Keyword>neural networks</Keyword></KeywordList>
</MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation>
  <PMID Version="1">r2</PMID>
  <Article>
    <Journal><Title>A Journal</Title></Journal>
    <ArticleTitle>Drought tolerance in <i>spring</i> wheat</ArticleTitle>
    <Abstract>
      <AbstractText Label="RESULTS">Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</AbstractText>
      <CopyrightInformation>© The publisher</CopyrightInformation>
    </Abstract>
  </Article>
  <CommentsCorrectionsList><CommentsCorrections><PMID>cited</PMID></CommentsCorrections></CommentsCorrectionsList>
  <KeywordList><Keyword>drought tolerance</Keyword><Keyword>wheat</Keyword></KeywordList>
</MedlineCitation></PubmedArticle>
</PubmedArticleSet>

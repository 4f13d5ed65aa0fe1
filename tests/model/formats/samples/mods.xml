<?xml version="1.0" encoding="UTF-8"?>
<modsCollection xmlns="http://www.loc.gov/mods/v3">
<mods>
  <titleInfo type="abbreviated"><title>Short</title></titleInfo>
  <titleInfo><title>Graph colouring with neural networks</title></titleInfo>
  <abstract>We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</abstract>
  <subject><topic>graph colouring</topic></subject>
  <subject><topic>neural networks</topic></subject>
  <relatedItem type="host"><titleInfo><title>Journal of Examples</title></titleInfo></relatedItem>
  <recordInfo><recordIdentifier>r1</recordIdentifier></recordInfo>
</mods>
<mods>
  <titleInfo type="abbreviated"><title>Short</title></titleInfo>
  <titleInfo><title>Drought tolerance in spring wheat</title></titleInfo>
  <abstract>Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</abstract>
  <subject><topic>drought tolerance</topic></subject>
  <subject><topic>wheat</topic></subject>
  <relatedItem type="host"><titleInfo><title>Journal of Examples</title></titleInfo></relatedItem>
  <recordInfo><recordIdentifier>r2</recordIdentifier></recordInfo>
</mods>
</modsCollection>

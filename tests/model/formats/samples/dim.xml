<?xml version="1.0" encoding="UTF-8"?>
<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>
<record><header><identifier>r1</identifier></header><metadata>
<dim:dim xmlns:dim="http://www.dspace.org/xmlns/dspace/dim">
  <dim:field mdschema="dc" element="description" qualifier="sponsorship">The samples were weighed twice, dried for a week and stored in the dark, and the files hold one row for each of them, with the date and the balance that was used.</dim:field>
  <dim:field mdschema="dc" element="description" qualifier="abstract" lang="en">We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</dim:field>
  <dim:field mdschema="dc" element="subject" qualifier="ddc">500</dim:field>
  <dim:field mdschema="dc" element="subject">graph colouring</dim:field>
  <dim:field mdschema="dc" element="subject">neural networks</dim:field>
  <dim:field mdschema="dc" element="title">Graph colouring with neural networks</dim:field>
</dim:dim>
</metadata></record>
<record><header><identifier>r2</identifier></header><metadata>
<dim:dim xmlns:dim="http://www.dspace.org/xmlns/dspace/dim">
  <dim:field mdschema="dc" element="description" qualifier="sponsorship">The samples were weighed twice, dried for a week and stored in the dark, and the files hold one row for each of them, with the date and the balance that was used.</dim:field>
  <dim:field mdschema="dc" element="description" qualifier="abstract" lang="en">Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</dim:field>
  <dim:field mdschema="dc" element="subject" qualifier="ddc">500</dim:field>
  <dim:field mdschema="dc" element="subject">drought tolerance</dim:field>
  <dim:field mdschema="dc" element="subject">wheat</dim:field>
  <dim:field mdschema="dc" element="title">Drought tolerance in spring wheat</dim:field>
</dim:dim>
</metadata></record>
</ListRecords></OAI-PMH>

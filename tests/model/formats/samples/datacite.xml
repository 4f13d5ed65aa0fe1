<?xml version="1.0" encoding="UTF-8"?>
<resource xmlns="http://datacite.org/schema/kernel-4">
  <identifier identifierType="DOI">r1</identifier>
  <titles><title titleType="AlternativeTitle">Data</title><title>Graph colouring with neural networks</title></titles>
  <subjects><subject>graph colouring</subject><subject>neural networks</subject></subjects>
  <descriptions>
    <description descriptionType="Methods">The samples were weighed twice, dried for a week and stored in the dark, and the files hold one row for each of them, with the date and the balance that was used.</description>
    <description descriptionType="Abstract">We train graph neural networks for graph colouring, and compare them with Brélaz's heuristic on random graphs.</description>
  </descriptions>
</resource>
<?xml version="1.0" encoding="UTF-8"?>
<resource xmlns="http://datacite.org/schema/kernel-4">
  <identifier identifierType="DOI">r2</identifier>
  <titles><title titleType="AlternativeTitle">Data</title><title>Drought tolerance in spring wheat</title></titles>
  <subjects><subject>drought tolerance</subject><subject>wheat</subject></subjects>
  <descriptions>
    <description descriptionType="Methods">The samples were weighed twice, dried for a week and stored in the dark, and the files hold one row for each of them, with the date and the balance that was used.</description>
    <description descriptionType="Abstract">Deep roots improve drought tolerance in spring wheat; field trials show a "stay-green" effect on grain yield.</description>
  </descriptions>
</resource>

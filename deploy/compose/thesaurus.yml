# Adds thesauri. Put them in a folder named thesauri beside docker-compose.yml, and there run:
#
#   HYANS_THESAURUS=stw=/thesauri/stw.ttl \
#     docker compose -f docker-compose.yml -f deploy/compose/thesaurus.yml up --detach
x-with-thesauri: &with-thesauri
  environment:
    HYANS_THESAURUS: ${HYANS_THESAURUS:?write NAME=/thesauri/FILE}
  volumes:
    - ./thesauri:/thesauri:ro

services:
  hyans: *with-thesauri
  hyans-gpu: *with-thesauri

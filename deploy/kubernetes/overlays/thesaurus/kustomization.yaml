# Subjects from a thesaurus. Provide a claim named hyans-thesauri that all replicas can mount
# (ReadOnlyMany or ReadWriteMany), with a SKOS file or a folder from `hyans learn` on it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
configMapGenerator:
  - name: hyans-settings
    behavior: merge
    literals:
      - HYANS_THESAURUS=subjects=/thesauri/subjects
patches:
  - path: deployment.yaml

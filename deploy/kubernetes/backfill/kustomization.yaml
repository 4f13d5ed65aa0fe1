apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [job.yaml]
replacements:
  - source: {kind: Job, fieldPath: spec.completions}
    targets:
      - select: {kind: Job}
        fieldPaths: ["spec.template.spec.containers.[name=hyans].env.[name=SHARDS].value"]

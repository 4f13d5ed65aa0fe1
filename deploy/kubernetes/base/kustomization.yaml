apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - redis.yaml
configMapGenerator:
  # Its generated name follows its content, so a changed setting rolls the pods.
  - name: hyans-settings
    literals:
      - HYANS_REDIS_URL=redis://hyans-redis:6379/0
      # One core for the model and one for HTTP; more replicas do better than more threads.
      - HYANS_THREADS=1
      # Together, these two must stay 5 s below the Deployment's terminationGracePeriodSeconds.
      - HYANS_DRAIN_SECONDS=10
      - HYANS_REQUEST_TIMEOUT_SECONDS=30

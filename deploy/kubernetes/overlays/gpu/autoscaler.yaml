apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hyans
spec:
  minReplicas: 2 # With only one GPU, set both to 1; a rollout then interrupts the service.
  maxReplicas: 4

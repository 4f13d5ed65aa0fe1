apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hyans
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: hyans}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow # A broken pod must not block a node's maintenance.

apiVersion: apps/v1
kind: Deployment
metadata:
  name: hyans
spec:
  strategy:
    # An extra pod would wait for ever in a cluster that has no spare GPU.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: hyans
          env:
            - {name: HYANS_DEVICE, value: cuda}
          resources:
            requests: {memory: 2Gi}
            limits: {memory: 4Gi, nvidia.com/gpu: 1}

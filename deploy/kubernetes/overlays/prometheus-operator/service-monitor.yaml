apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: hyans
spec:
  jobLabel: app.kubernetes.io/name # The alerts expect job="hyans", whatever the Service is called.
  selector:
    matchLabels: {app.kubernetes.io/name: hyans}
  endpoints:
    - {port: http, path: /metrics, interval: 15s}

apiVersion: v1
kind: Service
metadata:
  name: hyans
  labels: {app.kubernetes.io/name: hyans}
spec:
  selector: {app.kubernetes.io/name: hyans}
  ports:
    - {name: http, port: 8000, targetPort: http}

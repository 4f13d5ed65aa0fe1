# A cache that the service can do without, hence one replica and no volume.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hyans-redis
  labels: {app.kubernetes.io/name: hyans-redis}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: hyans-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hyans-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999 # The image's `redis`.
        runAsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:8.2-alpine
          args: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec: {command: [redis-cli, ping]}
            timeoutSeconds: 3
          livenessProbe:
            exec: {command: [redis-cli, ping]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 384Mi}
            limits: {cpu: "1", memory: 384Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: hyans-redis
  labels: {app.kubernetes.io/name: hyans-redis}
spec:
  selector: {app.kubernetes.io/name: hyans-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
# Redis has no password, so only the service may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hyans-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: hyans-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: hyans}
      ports:
        - port: redis

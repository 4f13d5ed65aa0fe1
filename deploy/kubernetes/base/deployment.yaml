apiVersion: apps/v1
kind: Deployment
metadata:
  name: hyans
  labels: {app.kubernetes.io/name: hyans}
spec:
  # No `replicas`: the autoscaler owns that number, and each apply would reset it.
  selector:
    matchLabels: {app.kubernetes.io/name: hyans}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hyans}
    spec:
      # Otherwise the Service named hyans would set HYANS_PORT=tcp://... in the pod.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hyans}
      containers:
        - name: hyans
          image: hyans:0.1.0
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: hyans-settings}
            # For HYANS_API_KEY, or a HYANS_REDIS_URL that holds a password. It wins over the above.
            - secretRef: {name: hyans, optional: true}
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}

# Runs `hyans predict` over a backlog, one pod for each shard. You provide the claim hyans-backlog:
# ReadWriteMany, and holding records.jsonl.gz. A replaced pod resumes where its shard stopped.
apiVersion: batch/v1
kind: Job
metadata:
  name: hyans-backfill
spec:
  completionMode: Indexed
  completions: 4 # The number of shards. Keep it until the backlog is done.
  parallelism: 4
  backoffLimitPerIndex: 3
  podReplacementPolicy: Failed # The old pod must be gone before a new one takes over its file.
  podFailurePolicy:
    rules:
      # An eviction is not the shard's fault.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
      # Finished, but some rows could not be read. Another try would find the same rows.
      - action: FailIndex
        onExitCodes: {operator: In, values: [1]}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hyans-backfill}
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: hyans
          image: hyans:0.1.0
          args:
            - predict
            - /backlog/records.jsonl.gz
            - --shard=$(SHARD)/$(SHARDS)
            - --output=/backlog/keyphrases-$(SHARD)-of-$(SHARDS).jsonl
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - {name: SHARDS, value: "kustomize copies spec.completions here"}
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 2Gi} # `predict` uses as many cores as this limit gives.
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: backlog, mountPath: /backlog}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: backlog
          persistentVolumeClaim: {claimName: hyans-backlog}
        - name: tmp
          emptyDir: {}

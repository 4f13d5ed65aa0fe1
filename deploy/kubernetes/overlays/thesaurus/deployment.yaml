apiVersion: apps/v1
kind: Deployment
metadata:
  name: hyans
spec:
  template:
    spec:
      containers:
        - name: hyans
          volumeMounts:
            - {name: thesauri, mountPath: /thesauri, readOnly: true}
      volumes:
        - name: thesauri
          persistentVolumeClaim: {claimName: hyans-thesauri, readOnly: true}

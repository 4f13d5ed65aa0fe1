# Lets `kubectl apply -k deploy/kubernetes` mean the plain CPU installation.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [base]

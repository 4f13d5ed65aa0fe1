# The dashboard, as the ConfigMap that the sidecar of Grafana's Helm chart loads.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: hyans-dashboard
    files: [dashboards/hyans.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}

# Scraping, alerts and the dashboard, for a cluster that runs the Prometheus operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base # Or ../gpu.
  - ../../../grafana
  - service-monitor.yaml
  - alerts.yaml

apiVersion: 1
providers:
  - name: hyans
    type: file
    options:
      path: /etc/grafana/dashboards

#!/bin/sh
# Rewrites alerts.yaml from Prometheus's own rule file, which kustomize has no way to include.
set -eu
cd "$(dirname "$0")"
{
    cat <<HEADER
# Written by wrap-alerts.sh: edit deploy/prometheus/alerts.yml instead.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: hyans
spec:
HEADER
    sed -e '/^#/d' -e 's/^./  &/' ../../../prometheus/alerts.yml
} >alerts.yaml

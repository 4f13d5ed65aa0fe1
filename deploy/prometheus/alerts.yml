# docs/operations.md says what to do about each alert. Sums keep `namespace`, so that
# installations which share a Prometheus are judged apart.
groups:
  - name: hyans
    rules:
      - alert: HyansDown
        expr: absent(up{job="hyans"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica answers.

      - alert: HyansReplicaDown
        expr: up{job="hyans"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: HyansWorkerStuck
        expr: hyans_worker_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The inference worker of {{ $labels.instance }} is dead or stuck."

      - alert: HyansRestarting
        expr: changes(hyans_process_start_time_seconds[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} restarted {{ $value }} times in 30 minutes."

      - alert: HyansRequestsFailing
        expr: |
          sum by (namespace) (rate(hyans_requests_total{route=~"/keyphrases.*|/v1/.*/suggest.*", status=~"5.."}[5m]))
          / sum by (namespace) (rate(hyans_requests_total{route=~"/keyphrases.*|/v1/.*/suggest.*"}[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests end in a server error."

      - alert: HyansOverloaded
        expr: |
          sum by (namespace) (rate(hyans_requests_total{route=~"/keyphrases.*|/v1/.*/suggest.*", status="429"}[5m]))
          / sum by (namespace) (rate(hyans_requests_total{route=~"/keyphrases.*|/v1/.*/suggest.*"}[5m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests are turned away."

      - alert: HyansSlow
        expr: |
          histogram_quantile(0.95,
            sum by (namespace, le) (rate(hyans_request_seconds_bucket{route="/keyphrases"}[5m]))
          ) > 2.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "One single record in twenty takes over {{ $value | humanizeDuration }}."

      - alert: HyansRedisDown
        expr: hyans_redis_up == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use Redis."

      - alert: HyansRedisRefusingWrites
        # A full Redis takes a few writes whenever a key expires, so the gauge may flicker.
        expr: avg_over_time(hyans_redis_writable[5m]) < 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Redis is full or read-only, so {{ $labels.instance }} caches nothing new."

      - alert: HyansRecordsUnusable
        expr: |
          sum by (namespace) (rate(hyans_records_total{status!="ok"}[15m]))
          / sum by (namespace) (rate(hyans_records_total[15m])) > 0.5
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of records are skipped or fail."

      - alert: HyansMixedModels
        expr: count by (namespace) (count by (namespace, model) (hyans_model_info)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The replicas serve {{ $value }} different models."

# promtool test rules alerts.test.yml
# Each alert has a time at which it must fire and one at which it must not.
rule_files: [alerts.yml]

tests:
  - name: one replica fails, then the other
    interval: 1m
    input_series:
      - {series: 'up{job="hyans", instance="a"}', values: 1x4 0x30}
      - {series: 'up{job="hyans", instance="b"}', values: 1x19 0x15}
      - {series: 'up{job="other", instance="c"}', values: 1x35}
    alert_rule_test:
      - {alertname: HyansReplicaDown, eval_time: 14m}
      - alertname: HyansReplicaDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: hyans, instance: a}
            exp_annotations: {summary: a does not answer.}
      - {alertname: HyansDown, eval_time: 21m}
      - alertname: HyansDown
        eval_time: 22m
        exp_alerts: &down
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No replica answers.}

  - name: the last replica vanishes from discovery
    interval: 1m
    input_series:
      - {series: 'up{job="hyans", instance="a"}', values: 1x4 stale}
    alert_rule_test:
      - {alertname: HyansDown, eval_time: 7m, exp_alerts: *down}

  - name: a worker pauses, and later sticks
    interval: 1m
    input_series:
      - {series: 'hyans_worker_up{instance="a"}', values: 1 0 0 1 1 0x5}
    alert_rule_test:
      - {alertname: HyansWorkerStuck, eval_time: 2m}
      - alertname: HyansWorkerStuck
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: The inference worker of a is dead or stuck.}

  - name: a replica restarts every five minutes
    interval: 1m
    input_series:
      - {series: 'hyans_process_start_time_seconds{instance="a"}', values: 0x4 300x4 600x4 900x4}
    alert_rule_test:
      - {alertname: HyansRestarting, eval_time: 14m}
      - alertname: HyansRestarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a restarted 3 times in 30 minutes.}

  - name: deadlines pass in a small installation, unhidden by probes or by a large one
    interval: 1m
    input_series:
      - series: hyans_requests_total{namespace="small", route="/keyphrases", status="200"}
        values: 0+98x20
      - series: hyans_requests_total{namespace="small", route="/v1/projects/{project_id}/suggest", status="504"}
        values: 0+2x20
      - series: hyans_requests_total{namespace="small", route="/health/live", status="200"}
        values: 0+1000x20
      - series: hyans_requests_total{namespace="large", route="/keyphrases", status="200"}
        values: 0+9000x20
      - series: hyans_requests_total{namespace="large", route="/keyphrases", status="422"}
        values: 0+9000x20
    alert_rule_test:
      - {alertname: HyansRequestsFailing, eval_time: 9m}
      - alertname: HyansRequestsFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: small}
            exp_annotations: {summary: 2% of requests end in a server error.}

  - name: a burst of refusals passes, and a lasting overload is no server error
    interval: 1m
    input_series:
      - series: hyans_requests_total{route="/keyphrases", status="200"}
        values: 0+90x50
      - series: hyans_requests_total{route="/keyphrases", status="429"}
        values: 0 500x19 510+10x30
    alert_rule_test:
      - {alertname: HyansOverloaded, eval_time: 17m}
      - {alertname: HyansRequestsFailing, eval_time: 45m}
      - alertname: HyansOverloaded
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 10% of requests are turned away.}

  - name: batches may be slow, single records may not
    interval: 1m
    input_series:
      - {series: 'hyans_request_seconds_bucket{route="/keyphrases/batch", le="2.5"}', values: 0x50}
      - {series: 'hyans_request_seconds_bucket{route="/keyphrases/batch", le="5"}', values: 0+90x50}
      - {series: 'hyans_request_seconds_bucket{route="/keyphrases/batch", le="+Inf"}', values: 0+90x50}
      - {series: 'hyans_request_seconds_bucket{route="/keyphrases", le="2.5"}', values: 0+10x20 200x29}
      - {series: 'hyans_request_seconds_bucket{route="/keyphrases", le="5"}', values: 0+10x50}
      - {series: 'hyans_request_seconds_bucket{route="/keyphrases", le="+Inf"}', values: 0+10x50}
    alert_rule_test:
      - {alertname: HyansSlow, eval_time: 20m}
      - alertname: HyansSlow
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: One single record in twenty takes over 4.875s.}

  - name: Redis restarts, and later stays away
    interval: 1m
    input_series:
      - {series: 'hyans_redis_up{instance="a"}', values: 1 0x3 1x4 0x15}
    alert_rule_test:
      - {alertname: HyansRedisDown, eval_time: 12m}
      - alertname: HyansRedisDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a cannot use Redis.}

  - name: a failover passes, and a full Redis stays full
    interval: 1m
    input_series:
      - {series: 'hyans_redis_writable{instance="a"}', values: 1 0 1x17 0x5 1 0x15}
    alert_rule_test:
      - {alertname: HyansRedisRefusingWrites, eval_time: 12m}
      - alertname: HyansRedisRefusingWrites
        eval_time: 33m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "Redis is full or read-only, so a caches nothing new."}

  - name: some skipped records are normal, three in four are not
    interval: 1m
    input_series:
      - {series: 'hyans_records_total{status="ok"}', values: 0+100x100}
      - {series: 'hyans_records_total{status="skipped"}', values: 0+20x100}
      - {series: 'hyans_records_total{status="error"}', values: 0x40 280+280x59}
    alert_rule_test:
      - {alertname: HyansRecordsUnusable, eval_time: 40m}
      - alertname: HyansRecordsUnusable
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 75% of records are skipped or fail.}

  - name: a rollout stalls halfway
    interval: 1m
    input_series:
      - {series: 'hyans_model_info{instance="a", model="old"}', values: 1x80}
      - {series: 'hyans_model_info{instance="b", model="old"}', values: 1x39 stale}
      - {series: 'hyans_model_info{instance="c", model="new"}', values: _x40 1x40}
    alert_rule_test:
      - {alertname: HyansMixedModels, eval_time: 39m}
      - {alertname: HyansMixedModels, eval_time: 60m}
      - alertname: HyansMixedModels
        eval_time: 71m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: The replicas serve 2 different models.}

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: hyans
    # Compose answers this name with the address of each running replica.
    dns_sd_configs:
      - {names: [hyans-replicas], type: A, port: 8000}

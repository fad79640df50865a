global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

alerting:
  alertmanagers:
    - static_configs: [{targets: ["alertmanager:9093"]}]

# By DNS, so that every replica of a scaled service is scraped.
scrape_configs:
  - job_name: game
    dns_sd_configs: [{names: [game], type: A, port: 9101}]
  - job_name: matchmaker
    dns_sd_configs: [{names: [matchmaker], type: A, port: 9102}]
  - job_name: ai
    dns_sd_configs: [{names: [ai], type: A, port: 9103}]
  - job_name: web
    dns_sd_configs: [{names: [web], type: A, port: 9104}]
  - job_name: notifier
    dns_sd_configs: [{names: [notifier], type: A, port: 9105}]

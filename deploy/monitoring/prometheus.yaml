# Scrapes the admin port of each gateway pod. Add both parts to your Prometheus's configuration.
rule_files: [alerts.yaml]

scrape_configs:
  - job_name: minke
    kubernetes_sd_configs:
      - role: pod
        namespaces: {names: [minke]}
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name, __meta_kubernetes_pod_container_port_name]
        regex: minke;admin
        action: keep
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance

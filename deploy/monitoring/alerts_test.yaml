# promtool test rules alerts_test.yaml
# Each case has one series that must fire, beside ones that must not.
rule_files: [alerts.yaml]

tests:
  - name: a gateway that is down, and another program that is
    interval: 1m
    input_series:
      - {series: 'up{job="edge", instance="a"}', values: 1 0x20}
      - {series: 'minke_build_info{job="edge", instance="a"}', values: 1 stale}
      - {series: 'up{job="node", instance="b"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: MinkeDown}
      - eval_time: 20m
        alertname: MinkeDown
        exp_alerts:
          - exp_labels: {severity: critical, job: edge, instance: a}
            exp_annotations: {summary: a does not answer Prometheus}

  - name: errors on a busy route, on a quiet one, and with no route
    interval: 1m
    input_series:
      - {series: 'minke_requests_total{object="Ingress/a/busy", status_class="2xx"}', values: 0+540x20}
      - {series: 'minke_requests_total{object="Ingress/a/busy", status_class="5xx"}', values: 0+60x20}
      - {series: 'minke_requests_total{object="Ingress/a/fine", status_class="2xx"}', values: 0+600x20}
      - {series: 'minke_requests_total{object="Ingress/a/fine", status_class="5xx"}', values: 0+6x20}
      - {series: 'minke_requests_total{object="Ingress/a/quiet", status_class="5xx"}', values: 0+1x20}
      - {series: 'minke_requests_total{status_class="5xx"}', values: 0+600x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: MinkeErrorRateHigh
        exp_alerts:
          - exp_labels: {severity: critical, object: Ingress/a/busy}
            exp_annotations: {summary: 10% of the requests for Ingress/a/busy get a 5xx}

  - name: refused connections, and idle ones that were closed
    interval: 1m
    input_series:
      - {series: 'minke_backend_errors_total{backend="a/web:80", cause="connect_failed"}', values: 0+60x20}
      - {series: 'minke_backend_errors_total{backend="a/web:80", cause="stale_connection"}', values: 0+60x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: MinkeBackendFailing
        exp_alerts:
          - exp_labels: {severity: warning, backend: "a/web:80", cause: connect_failed}
            exp_annotations: {summary: "Tries to reach a/web:80 fail with connect_failed"}

  - name: slow responses, and long WebSockets
    interval: 1m
    input_series:
      - {series: 'minke_request_duration_seconds_bucket{job="slow", status_class="2xx", le="5"}', values: 0x20}
      - {series: 'minke_request_duration_seconds_bucket{job="slow", status_class="2xx", le="10"}', values: 0+60x20}
      - {series: 'minke_request_duration_seconds_bucket{job="slow", status_class="2xx", le="+Inf"}', values: 0+60x20}
      - {series: 'minke_request_duration_seconds_bucket{job="chat", status_class="1xx", le="60"}', values: 0x20}
      - {series: 'minke_request_duration_seconds_bucket{job="chat", status_class="1xx", le="+Inf"}', values: 0+60x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: MinkeResponsesSlow
        exp_alerts:
          - exp_labels: {severity: warning, job: slow}
            exp_annotations: {summary: One response in ten takes over 9.5s}

  - name: a replica that is stuck on an old artifact
    interval: 1m
    input_series:
      - {series: 'minke_last_reload_successful{job="edge", instance="a"}', values: 0x30}
      - {series: 'minke_last_reload_successful{job="edge", instance="b"}', values: 1x30}
      - {series: 'minke_artifact_info{job="edge", instance="a", hash="01"}', values: 1x30}
      - {series: 'minke_artifact_info{job="edge", instance="b", hash="02"}', values: 1x30}
      - {series: 'minke_artifact_loaded_timestamp_seconds{job="edge", instance="a"}', values: 0x30}
      - {series: 'minke_artifact_loaded_timestamp_seconds{job="edge", instance="b"}', values: 0+60x30}
    alert_rule_test:
      - eval_time: 10m
        alertname: MinkeReloadFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: edge, instance: a}
            exp_annotations: {summary: a serves an old table; /status says why}
      - {eval_time: 10m, alertname: MinkeArtifactsDiffer}
      - eval_time: 25m
        alertname: MinkeArtifactsDiffer
        exp_alerts:
          - exp_labels: {severity: warning, job: edge}
            exp_annotations: {summary: The gateways of edge serve 2 different artifacts}

  - name: certificates
    interval: 1m
    input_series:
      - {series: 'minke_certificate_loaded{certificate="a/missing"}', values: 0x20}
      - {series: 'minke_certificate_loaded{certificate="a/fresh"}', values: 1x20}
      - {series: 'minke_certificate_expiry_timestamp_seconds{certificate="a/old"}', values: 864000x20}
      - {series: 'minke_certificate_expiry_timestamp_seconds{certificate="a/fresh"}', values: 8640000x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: MinkeCertificateMissing
        exp_alerts:
          - exp_labels: {severity: warning, certificate: a/missing}
            exp_annotations: {summary: The certificate a/missing is missing or cannot be used}
      - eval_time: 20m
        alertname: MinkeCertificateExpiring
        exp_alerts:
          - exp_labels: {severity: warning, certificate: a/old}
            exp_annotations: {summary: The certificate a/old has less than 14 days left}

  - name: descriptors of a gateway, and of another program
    interval: 1m
    input_series:
      - {series: 'minke_build_info{instance="a"}', values: 1x10}
      - {series: 'process_open_fds{instance="a"}', values: 800x10}
      - {series: 'process_max_fds{instance="a"}', values: 1000x10}
      - {series: 'process_open_fds{instance="b"}', values: 800x10}
      - {series: 'process_max_fds{instance="b"}', values: 1000x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: MinkeDescriptorsLow
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a uses 80% of its file descriptors}

  - name: losses that go on, and old ones
    interval: 1m
    input_series:
      - {series: 'minke_spans_dropped_total{cause="export_failed"}', values: 0+10x20}
      - {series: 'minke_spans_dropped_total{cause="queue_full"}', values: 5x20}
      - {series: 'minke_access_log_lines_dropped_total{instance="a"}', values: 0+10x20}
      - {series: 'minke_access_log_lines_dropped_total{instance="b"}', values: 5x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: MinkeSpansDropped
        exp_alerts:
          - exp_labels: {severity: info, cause: export_failed}
            exp_annotations: {summary: "Spans are being lost: export_failed"}
      - eval_time: 20m
        alertname: MinkeAccessLogDropped
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: a is losing lines of its access log}

# Prometheus rules for minke. With the Prometheus Operator, these groups are the spec of a PrometheusRule.
groups:
  - name: minke
    rules:
      - alert: MinkeDown
        # A target that once answered as minke, whatever its job is called.
        expr: up == 0 and on (job, instance) last_over_time(minke_build_info[1d])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus"

      - alert: MinkeErrorRateHigh
        # Requests that match no route are left out: scanners make them all day.
        expr: |
          sum by (job, object, backend) (rate(minke_requests_total{object!="", status_class="5xx"}[5m]))
            / sum by (job, object, backend) (rate(minke_requests_total[5m])) > 0.05
          and sum by (job, object, backend) (rate(minke_requests_total[5m])) > 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests for {{ $labels.object }} get a 5xx"

      - alert: MinkeBackendFailing
        # Retries can hide this from clients. A healthy backend may close an idle connection.
        expr: sum by (job, backend, cause) (rate(minke_backend_errors_total{cause!="stale_connection"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Tries to reach {{ $labels.backend }} fail with {{ $labels.cause }}"

      - alert: MinkeResponsesSlow
        # The 90th percentile, so that a few long streams do not set it off. WebSockets are 1xx.
        expr: |
          histogram_quantile(0.9,
            sum by (job, le) (rate(minke_request_duration_seconds_bucket{status_class="2xx"}[5m]))) > 2.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "One response in ten takes over {{ $value | humanizeDuration }}"

      - alert: MinkeReloadFailing
        expr: minke_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} serves an old table; /status says why"

      - alert: MinkeArtifactsDiffer
        # In a busy cluster replicas differ for moments all the time, so only a stuck one counts.
        expr: |
          count by (job) (count by (job, hash) (minke_artifact_info)) > 1
          and time() - min by (job) (minke_artifact_loaded_timestamp_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The gateways of {{ $labels.job }} serve {{ $value }} different artifacts"

      - alert: MinkeCertificateMissing
        expr: min by (job, certificate) (minke_certificate_loaded) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The certificate {{ $labels.certificate }} is missing or cannot be used"

      - alert: MinkeCertificateExpiring
        expr: min by (job, certificate) (minke_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The certificate {{ $labels.certificate }} has less than 14 days left"

      - alert: MinkeDescriptorsLow
        # By default, clients' connections stop at three quarters of the limit.
        expr: process_open_fds / process_max_fds > 0.7 and on (job, instance) minke_build_info
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its file descriptors"

      - alert: MinkeSpansDropped
        expr: sum by (job, cause) (rate(minke_spans_dropped_total[5m])) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "Spans are being lost: {{ $labels.cause }}"

      - alert: MinkeAccessLogDropped
        expr: rate(minke_access_log_lines_dropped_total[5m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is losing lines of its access log"

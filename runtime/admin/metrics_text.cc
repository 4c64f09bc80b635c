#include "runtime/admin/status.h"
#include "runtime/base/version.h"
#include "runtime/observe/metrics/exposition.h"

namespace minke::admin {
namespace {

using observe::Exposition;
using observe::label_text;

double unix_seconds(std::chrono::system_clock::time_point time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

void expose_table(const proxy::LoadedTable& table, const History& history, Exposition& out) {
  const Artifact& artifact = table.artifact();
  out.gauge("minke_artifact_info", "The artifact in use, and how it is matched.")
      .sample(1, label_text({{"hash", artifact.hash()},
                             {"matcher", name_of(table.router->matcher())},
                             {"profile", semantics_of(artifact).name}}));
  out.gauge("minke_artifact_routes", "Routes in the artifact in use.")
      .sample(artifact.routes.size());
  out.gauge("minke_artifact_loaded_timestamp_seconds",
            "When the artifact in use was loaded, in Unix time.")
      .seconds(unix_seconds(table.loaded_at));
  out.counter("minke_reloads_total", "Attempts to load another artifact.")
      .sample(history.reloads(), label_text({{"result", "success"}}))
      .sample(history.failed_reloads, label_text({{"result", "failure"}}));
  out.gauge("minke_last_reload_successful",
            "0 while an old table serves because the new one could not be loaded.")
      .sample(history.reload_error.empty() ? 1 : 0);
}

void expose_certificates(const History& history, Exposition& out) {
  out.gauge("minke_certificate_loaded",
            "0 if a certificate that is needed is missing or cannot be used.");
  for (const proxy::CertificateStatus& each : history.certificates) {
    out.sample(each.loaded ? 1 : 0, label_text({{"certificate", each.name}}));
  }
  out.gauge("minke_certificate_expiry_timestamp_seconds",
            "When a certificate expires, in Unix time.");
  for (const proxy::CertificateStatus& each : history.certificates) {
    if (each.loaded)
      out.seconds(unix_seconds(each.expiry), label_text({{"certificate", each.name}}));
  }
}

void expose_ports(const History& history, Exposition& out) {
  out.gauge("minke_port_open", "0 if a port that the table needs cannot be bound.");
  for (const proxy::PortStatus& each : history.ports) {
    out.sample(each.is_open ? 1 : 0,
               label_text({{"port", std::to_string(each.port)}, {"protocol", each.protocol}}));
  }
}

// A backend that has ever failed shows 0, so that its series does not come and go.
void expose_ejected(const Status& status, Exposition& out) {
  std::map<std::string, size_t> counts;
  for (const auto& series : status.telemetry.metrics().backends.all())
    counts[series->labels[0]] = 0;
  for (const proxy::BackendAddress& each : status.ejected) ++counts[each.backend];
  out.gauge("minke_backend_ejected_endpoints",
            "Endpoints that get only probes, because they fail.");
  for (const auto& [backend, count] : counts) out.sample(count, label_text({{"backend", backend}}));
}

void expose_outputs(const observe::Telemetry& telemetry, Exposition& out) {
  const auto spans =
      telemetry.exporter() != nullptr ? telemetry.exporter()->status() : observe::ExportStatus();
  out.counter("minke_spans_exported_total", "Spans that the collector took.")
      .sample(spans.exported);
  out.counter("minke_spans_dropped_total", "Sampled spans that were lost.")
      .sample(spans.queue_full, label_text({{"cause", "queue_full"}}))
      .sample(spans.export_failed, label_text({{"cause", "export_failed"}}))
      .sample(spans.rejected, label_text({{"cause", "rejected"}}));
  const observe::AccessLog* log = telemetry.access_log();
  out.counter("minke_access_log_lines_written_total", "Lines written to the access log.")
      .sample(log != nullptr ? log->written() : 0);
  out.counter("minke_access_log_lines_dropped_total", "Lines that the access log could not take.")
      .sample(log != nullptr ? log->dropped() : 0);
}

}  // namespace

std::string metrics_text(const Status& status) {
  Exposition out;
  out.gauge("minke_build_info", "The version of minke.")
      .sample(1, label_text({{"version", version()}}));
  out.gauge("minke_ready", "0 once the gateway has been told to stop.")
      .sample(status.ready ? 1 : 0);
  out.gauge("minke_workers", "Threads that serve requests.")
      .sample(status.telemetry.metrics().workers.size());
  expose_table(status.table, status.history, out);
  expose_traffic(status.telemetry.metrics(), out);
  expose_ejected(status, out);
  expose_certificates(status.history, out);
  expose_ports(status.history, out);
  expose_outputs(status.telemetry, out);
  expose_process(out);
  return out.take();
}

}  // namespace minke::admin

#include "runtime/admin/status.h"
#include "runtime/base/json.h"
#include "runtime/base/version.h"
#include "runtime/observe/output/wall_time.h"

namespace minke::admin {
namespace {

using observe::time_text;
using observe::WorkerCounts;

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json artifact_json(const proxy::LoadedTable& table) {
  const Artifact& artifact = table.artifact();
  return {{"path", table.path},
          {"hash", artifact.hash()},
          {"bytes", artifact.size()},
          {"loaded_at", time_text(table.loaded_at)},
          {"profile", semantics_of(artifact).name},
          {"matcher", name_of(table.router->matcher())},
          {"fallback_reason", or_null(table.router->fallback_reason())},
          {"routes", artifact.routes.size()},
          {"hosts", count_hosts(artifact)},
          {"listeners", artifact.details ? artifact.details->listeners.size() : 0},
          {"backends", artifact.backends.size()},
          {"endpoints", artifact.endpoints.size()},
          {"streams", artifact.streams.size()}};
}

Json traffic_json(const observe::Metrics& metrics) {
  Json causes = Json::object();
  for (size_t i = 1; i < proxy::kCauseCount; ++i) {
    const uint64_t count =
        metrics.total([&](const WorkerCounts& counts) -> auto& { return counts.causes[i]; });
    if (count > 0) causes[std::string(cause_name(static_cast<proxy::Cause>(i)))] = count;
  }
  return {{"requests", metrics.total(&WorkerCounts::requests)},
          {"errors", metrics.total(&WorkerCounts::errors)},
          {"open_requests", metrics.total(&WorkerCounts::open_requests)},
          {"open_connections", metrics.total(&WorkerCounts::open_connections)},
          {"failures", causes}};
}

Json certificates_json(const History& history) {
  Json list = Json::array();
  for (const proxy::CertificateStatus& certificate : history.certificates) {
    list.push_back(
        {{"name", certificate.name},
         {"loaded", certificate.loaded},
         {"expires_at", certificate.loaded ? Json(time_text(certificate.expiry)) : Json()}});
  }
  return list;
}

Json tracing_json(const observe::SpanExporter& exporter) {
  constexpr std::string_view kEncodings[] = {"otlp/protobuf", "otlp/json", "zipkin"};
  const observe::TraceSettings& settings = exporter.settings();
  const observe::ExportStatus status = exporter.status();
  return {{"endpoint", settings.endpoint.shown()},
          {"encoding", kEncodings[static_cast<size_t>(settings.encoding)]},
          {"sample_ratio", settings.sampler.ratio},
          {"exported", status.exported},
          {"dropped", status.queue_full + status.export_failed + status.rejected},
          {"last_error", or_null(status.last_error)}};
}

}  // namespace

Json status_json(const Status& status) {
  const History& history = status.history;
  const observe::SpanExporter* exporter = status.telemetry.exporter();
  const observe::AccessLog* log = status.telemetry.access_log();
  return {
      {"version", version()},
      {"ready", status.ready},
      {"time", time_text(std::chrono::system_clock::now())},
      {"uptime_seconds",
       std::chrono::floor<std::chrono::seconds>(net::Clock::now() - history.started).count()},
      {"workers", status.telemetry.metrics().workers.size()},
      {"artifact", artifact_json(status.table)},
      {"reloads",
       {{"succeeded", history.reloads()},
        {"failed", history.failed_reloads},
        {"last_error", or_null(history.reload_error)}}},
      {"traffic", traffic_json(status.telemetry.metrics())},
      {"certificates", certificates_json(history)},
      {"tracing", exporter != nullptr ? tracing_json(*exporter) : Json()},
      {"access_log",
       log != nullptr ? Json{{"written", log->written()}, {"dropped", log->dropped()}} : Json()}};
}

}  // namespace minke::admin

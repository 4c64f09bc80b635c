#include "cli/monitor/monitor_flags.h"

#include <cstdlib>

#include "runtime/base/log.h"

namespace minke::cli {
namespace {

template <typename T>
auto setter(std::optional<T>& target, Result<T> (*parse)(std::string_view)) {
  return [&target, parse](const std::string& text) -> Result<> {
    Result<T> value = parse(text);
    if (!value) return fail(value);
    target = std::move(*value);
    return {};
  };
}

std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

bool is_loopback(const HostPort& address) {
  return address.host == "localhost" || address.host == "::1" || address.host.starts_with("127.");
}

}  // namespace

void MonitorFlags::declare(Flags& flags) {
  flags.group("Observability");
  flags.option("--access-log", "FILE", access_log_,
               "Write a line of JSON for each request; - is standard output");
  flags.custom("--trace-otlp", "URL", setter(tracing_.otlp, fetch::parse_url),
               "Send spans to this OTLP/HTTP collector");
  flags.custom("--trace-zipkin", "URL", setter(tracing_.zipkin, fetch::parse_url),
               "Send spans to this collector, in Zipkin's format");
  flags
      .custom("--trace-sample", "RATIO", setter(tracing_.ratio, observe::parse_ratio),
              "The share of new traces to record")
      .default_text = std::string("1");  // A bare literal draws a false warning from g++ 12.
  flags.custom("--trace-propagators", "LIST",
               setter(tracing_.propagators, observe::parse_propagators),
               "Read and write only these trace headers: tracecontext, b3, b3multi, jaeger");
  flags.duration("--metrics-retention", admin_.retention, "How long a series outlives its object");
  flags.option("--admin-host", "NAME", admin_.host_names,
               "A further name by which an admin listener on loopback is reached");
}

Result<std::unique_ptr<observe::SpanExporter>> MonitorFlags::start_exporter() const {
  if (tracing_.otlp && tracing_.zipkin)
    return fail("give --trace-otlp or --trace-zipkin, not both");
  std::vector<std::string> warnings;
  std::optional<observe::TraceSettings> settings =
      observe::trace_settings(tracing_, variable, warnings);
  for (const std::string& warning : warnings) log::warning("{}", warning);
  if (!settings && (tracing_.ratio || tracing_.propagators))
    log::warning("tracing is off until --trace-otlp or --trace-zipkin names a collector");
  if (!settings) return nullptr;
  log::info("sending spans to {}", settings->endpoint.shown());
  return observe::SpanExporter::start(std::move(*settings));
}

Result<std::unique_ptr<proxy::Monitor>> MonitorFlags::create(
    const std::optional<HostPort>& admin_address) const {
  auto exporter = start_exporter();
  if (!exporter) return fail(exporter);
  auto access_log = access_log_.empty() ? nullptr : observe::AccessLog::open(access_log_);
  if (!access_log) return fail(access_log);
  admin::Settings settings = admin_;
  settings.check_host = admin_address && is_loopback(*admin_address);
  return std::make_unique<admin::Admin>(std::move(settings), std::move(*exporter),
                                        std::move(*access_log));
}

}  // namespace minke::cli

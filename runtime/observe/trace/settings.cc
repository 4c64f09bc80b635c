#include "runtime/observe/trace/settings.h"

#include <unistd.h>

#include <algorithm>
#include <climits>

#include "runtime/base/percent.h"
#include "runtime/base/text.h"
#include "runtime/base/version.h"
#include "runtime/http/envelope.h"

namespace minke::observe {
namespace {

constexpr std::string_view kOtlpPath = "/v1/traces";
constexpr std::string_view kZipkinPath = "/api/v2/spans";
constexpr uint16_t kOtlpGrpcPort = 4317;

template <typename T>
Result<T> choose(std::string_view text,
                 std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (equals_ignoring_case(trim(text), name)) return value;
    names.emplace_back(name);
  }
  return fail("\"{}\" is not one of {}", text, join(names, ", "));
}

enum class Exporter : uint8_t { kOtlp, kZipkin, kNone };

Result<Exporter> parse_exporter(std::string_view text) {
  return choose<Exporter>(
      text, {{"otlp", Exporter::kOtlp}, {"zipkin", Exporter::kZipkin}, {"none", Exporter::kNone}});
}

Result<bool> parse_switch(std::string_view text) {
  return choose<bool>(text, {{"true", true}, {"false", false}});
}

Result<Encoding> parse_protocol(std::string_view text) {
  return choose<Encoding>(
      text, {{"http/protobuf", Encoding::kOtlpProtobuf}, {"http/json", Encoding::kOtlpJson}});
}

constexpr double kRatioFromArgument = -1;

Result<Sampler> parse_sampler(std::string_view text) {
  return choose<Sampler>(text, {{"always_on", {1, false}},
                                {"always_off", {0, false}},
                                {"traceidratio", {kRatioFromArgument, false}},
                                {"parentbased_always_on", {1, true}},
                                {"parentbased_always_off", {0, true}},
                                {"parentbased_traceidratio", {kRatioFromArgument, true}}});
}

Result<size_t> parse_amount(std::string_view text) {
  constexpr size_t kMost = 1'000'000;
  const size_t amount = parse_integer<size_t>(text).value_or(0);
  if (amount == 0 || amount > kMost)
    return fail("\"{}\" is not a number from 1 to {}", text, kMost);
  return amount;
}

Result<std::chrono::milliseconds> parse_time(std::string_view text) {
  const auto amount = parse_amount(text);
  if (!amount) return fail(amount);
  return std::chrono::milliseconds(*amount);
}

// Messages do not repeat the text, which may hold a key.
Result<fetch::Headers> parse_pairs(std::string_view text) {
  fetch::Headers pairs;
  for (const std::string_view pair : split(text, ',')) {
    if (trim(pair).empty()) continue;
    const size_t equals = pair.find('=');
    const std::string_view key = trim(pair.substr(0, equals));
    if (equals == std::string_view::npos || key.empty())
      return fail("it is not a list of KEY=VALUE");
    pairs.emplace_back(key, percent_decode(trim(pair.substr(equals + 1))));
  }
  return pairs;
}

Result<fetch::Headers> parse_headers(std::string_view text) {
  auto headers = parse_pairs(text);
  if (!headers) return headers;
  for (const auto& [name, value] : *headers) {
    if (!http::is_token(name) ||
        std::ranges::any_of(value, [](uint8_t byte) { return byte < ' '; })) {
      return fail("a header holds a character that HTTP forbids");
    }
  }
  // These describe the body and the connection, and are minke's to set.
  std::erase_if(*headers, [](const auto& header) {
    const std::string name = to_lower(header.first);
    return name.starts_with("content-") || name == "transfer-encoding" || name == "connection";
  });
  return headers;
}

fetch::Url with_usual_path(const fetch::Url& url, std::string_view path) {
  return url.path == "/" ? url.beneath(path) : url;
}

std::string host_name() {
  char name[HOST_NAME_MAX + 1] = "";
  gethostname(name, HOST_NAME_MAX);
  return name;
}

class SettingsReader {
 public:
  SettingsReader(const TraceFlags& flags, const Environment& environment,
                 std::vector<std::string>& warnings)
      : flags_(flags), environment_(environment), warnings_(warnings) {}

  std::optional<TraceSettings> read() {
    if (!choose_endpoint()) return std::nullopt;
    read_batching();
    read_sampler();
    read_resource();
    const auto formats =
        flags_.propagators ? flags_.propagators : get("PROPAGATORS", parse_propagators);
    if (formats) settings_.read = settings_.write = *formats;
    return settings_;
  }

 private:
  std::string text(const std::string& name) const {
    return std::string(trim(environment_("OTEL_" + name)));
  }

  template <typename T>
  std::optional<T> get(const std::string& name, Result<T> (*parse)(std::string_view)) {
    if (text(name).empty()) return std::nullopt;
    Result<T> value = parse(text(name));
    if (value) return std::move(*value);
    warnings_.push_back(fmt::format("OTEL_{} is ignored: {}", name, value.error()));
    return std::nullopt;
  }

  // The variable for traces, if it is good, beats the one for all signals.
  template <typename T>
  std::optional<T> get_otlp(const std::string& setting, Result<T> (*parse)(std::string_view)) {
    std::optional<T> specific = get("EXPORTER_OTLP_TRACES_" + setting, parse);
    return specific ? specific : get("EXPORTER_OTLP_" + setting, parse);
  }

  std::string otlp_name(const std::string& setting) const {
    const std::string specific = "EXPORTER_OTLP_TRACES_" + setting;
    return text(specific).empty() ? "EXPORTER_OTLP_" + setting : specific;
  }

  bool choose_endpoint() {
    if (flags_.otlp) return use_otlp(with_usual_path(*flags_.otlp, kOtlpPath));
    if (flags_.zipkin) return use_zipkin(*flags_.zipkin);
    const auto exporter = get("TRACES_EXPORTER", parse_exporter);
    if (get("SDK_DISABLED", parse_switch) == true || exporter == Exporter::kNone) return false;
    if (exporter != Exporter::kZipkin) {
      if (const auto url = get("EXPORTER_OTLP_TRACES_ENDPOINT", fetch::parse_url))
        return use_otlp(*url);
      if (const auto url = get("EXPORTER_OTLP_ENDPOINT", fetch::parse_url))
        return use_otlp(url->beneath(kOtlpPath));
    }
    if (exporter != Exporter::kOtlp) {
      if (const auto url = get("EXPORTER_ZIPKIN_ENDPOINT", fetch::parse_url))
        return use_zipkin(*url);
    }
    if (exporter)
      warnings_.emplace_back(
          "tracing is off: OTEL_TRACES_EXPORTER is set, but its endpoint is not");
    return false;
  }

  bool use_otlp(const fetch::Url& url) {
    settings_.endpoint = url;
    settings_.encoding = get_otlp("PROTOCOL", parse_protocol).value_or(Encoding::kOtlpProtobuf);
    settings_.headers = get_otlp("HEADERS", parse_headers).value_or(fetch::Headers());
    settings_.ca_file = text(otlp_name("CERTIFICATE"));
    settings_.timeout = get_otlp("TIMEOUT", parse_time).value_or(settings_.timeout);
    if (url.server.port == kOtlpGrpcPort) {
      warnings_.emplace_back(
          "port 4317 usually takes gRPC, and minke sends OTLP over HTTP: try 4318");
    }
    if (const std::string name = otlp_name("CLIENT_CERTIFICATE"); !text(name).empty()) {
      warnings_.push_back(
          fmt::format("OTEL_{} is ignored: minke sends no client certificate", name));
    }
    return true;
  }

  bool use_zipkin(const fetch::Url& url) {
    settings_.endpoint = with_usual_path(url, kZipkinPath);
    settings_.encoding = Encoding::kZipkin;
    settings_.write = kW3c | kB3Multi;  // Zipkin's own libraries read only B3.
    settings_.timeout = get("EXPORTER_ZIPKIN_TIMEOUT", parse_time).value_or(settings_.timeout);
    return true;
  }

  void read_batching() {
    settings_.delay = get("BSP_SCHEDULE_DELAY", parse_time).value_or(settings_.delay);
    settings_.queue_spans = get("BSP_MAX_QUEUE_SIZE", parse_amount).value_or(settings_.queue_spans);
    settings_.batch_spans =
        get("BSP_MAX_EXPORT_BATCH_SIZE", parse_amount).value_or(settings_.batch_spans);
  }

  void read_sampler() {
    Sampler& sampler = settings_.sampler = get("TRACES_SAMPLER", parse_sampler).value_or(Sampler());
    if (flags_.ratio) sampler.ratio = *flags_.ratio;
    if (sampler.ratio == kRatioFromArgument) {
      sampler.ratio = get("TRACES_SAMPLER_ARG", parse_ratio).value_or(1);
    } else if (!flags_.ratio && !text("TRACES_SAMPLER_ARG").empty()) {
      warnings_.emplace_back(
          "OTEL_TRACES_SAMPLER_ARG is ignored: it needs "
          "OTEL_TRACES_SAMPLER=parentbased_traceidratio or traceidratio");
    }
  }

  void read_resource() {
    Resource& resource = settings_.resource;
    resource = {{"service.name", "minke"},
                {"service.version", std::string(version())},
                {"host.name", host_name()}};
    for (const auto& [key, value] :
         get("RESOURCE_ATTRIBUTES", parse_pairs).value_or(fetch::Headers())) {
      resource[key] = value;
    }
    if (const std::string name = text("SERVICE_NAME"); !name.empty())
      resource["service.name"] = name;
  }

  const TraceFlags& flags_;
  const Environment& environment_;
  std::vector<std::string>& warnings_;
  TraceSettings settings_;
};

}  // namespace

std::optional<TraceSettings> trace_settings(const TraceFlags& flags, const Environment& environment,
                                            std::vector<std::string>& warnings) {
  return SettingsReader(flags, environment, warnings).read();
}

Result<double> parse_ratio(std::string_view text) {
  double ratio = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), ratio);
  if (error == std::errc() && end == text.end() && ratio >= 0 && ratio <= 1) return ratio;
  return fail("\"{}\" is not a number from 0 to 1, such as 0.01", text);
}

Result<Formats> parse_propagators(std::string_view text) {
  Formats formats = 0;
  for (const std::string_view name : split(text, ',')) {
    // Baggage is forwarded like any other header.
    const auto format = choose<Formats>(name, {{"tracecontext", kW3c},
                                               {"b3", kB3},
                                               {"b3multi", kB3Multi},
                                               {"jaeger", kJaeger},
                                               {"baggage", 0},
                                               {"none", 0}});
    if (!format) return format;
    formats |= *format;
  }
  return formats;
}

}  // namespace minke::observe

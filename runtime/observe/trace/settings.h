// How tracing is set up: by flags, then by the OTEL_* variables.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/fetch/fetch.h"
#include "runtime/observe/trace/sampler.h"

namespace minke::observe {

enum class Encoding : uint8_t { kOtlpProtobuf, kOtlpJson, kZipkin };

struct TraceFlags {
  std::optional<fetch::Url> otlp;  // With no path, these two get the usual one.
  std::optional<fetch::Url> zipkin;
  std::optional<double> ratio;
  std::optional<Formats> propagators;
};

// What is said of the gateway in every batch. It always has a "service.name".
using Resource = std::map<std::string, std::string>;

struct TraceSettings {
  Encoding encoding = Encoding::kOtlpProtobuf;
  fetch::Url endpoint;
  fetch::Headers headers;
  std::string ca_file;
  std::chrono::milliseconds timeout{10'000};

  std::chrono::milliseconds delay{5'000};
  size_t queue_spans = 2048;  // For each worker.
  size_t batch_spans = 512;

  Sampler sampler;
  Formats read = kAllFormats;
  Formats write = kW3c;  // Besides those that were read.
  Resource resource;
};

// A variable's value, or empty.
using Environment = std::function<std::string(const std::string& name)>;

// None if no endpoint is given. A variable with a bad value is passed over, with a warning.
std::optional<TraceSettings> trace_settings(const TraceFlags& flags, const Environment& environment,
                                            std::vector<std::string>& warnings);

// From 0 to 1.
Result<double> parse_ratio(std::string_view text);

// A list such as "tracecontext,b3multi".
Result<Formats> parse_propagators(std::string_view text);

}  // namespace minke::observe

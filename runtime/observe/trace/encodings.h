// A batch of spans as collectors take it, and what they answer.
#pragma once

#include <span>
#include <string>

#include "runtime/observe/trace/settings.h"
#include "runtime/observe/trace/span.h"

namespace minke::observe {

inline constexpr std::string_view kScopeName = "minke";
inline constexpr int kOtlpStatusError = 2;

std::string encode_zipkin(const Resource& resource, std::span<const Span> spans);
std::string encode_otlp_json(const Resource& resource, std::span<const Span> spans);
std::string encode_otlp_protobuf(const Resource& resource, std::span<const Span> spans);

// The spans that a successful answer says were rejected all the same. 0 if it cannot be read.
uint64_t rejected_in_otlp_json(std::string_view answer);
uint64_t rejected_in_otlp_protobuf(std::string_view answer);

}  // namespace minke::observe

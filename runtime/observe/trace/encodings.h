// A batch of spans as collectors take it, and what they answer.
#pragma once

#include <functional>

#include "runtime/net/buffer.h"
#include "runtime/observe/trace/settings.h"
#include "runtime/observe/trace/span.h"

namespace minke::observe {

inline constexpr std::string_view kScopeName = "minke";
inline constexpr int kOtlpStatusError = 2;

// Hands over the spans of a batch, one after another. Each holds only for its call.
using Spans = std::function<void(const std::function<void(const Span&)>&)>;

net::Buffer encode_zipkin(const Resource& resource, const Spans& spans);
net::Buffer encode_otlp_json(const Resource& resource, const Spans& spans);
net::Buffer encode_otlp_protobuf(const Resource& resource, const Spans& spans);

// The spans that a successful answer says were rejected all the same. 0 if it cannot be read.
uint64_t rejected_in_otlp_json(std::string_view answer);
uint64_t rejected_in_otlp_protobuf(std::string_view answer);

}  // namespace minke::observe

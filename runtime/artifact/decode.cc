#include "runtime/artifact/decode.h"

#include "runtime/base/text.h"

namespace minke {
namespace {

std::optional<uint32_t> unless_absent(uint32_t value) {
  return value == format::kAbsent ? std::nullopt : std::optional(value);
}

struct Decoder {
  const Sections& from;

  std::string text(format::Str string) const { return std::string(from.text(string)); }

  template <typename Record>
  auto all(std::span<const Record> records) const {
    std::vector<decltype(one(records[0]))> decoded;
    decoded.reserve(records.size());
    for (const Record& record : records) decoded.push_back(one(record));
    return decoded;
  }

  Origin one(const format::Origin& origin) const {
    return {text(origin.kind),
            text(origin.name_space),
            text(origin.name),
            text(origin.file),
            origin.line,
            origin.has_priority != 0 ? std::optional(origin.priority) : std::nullopt};
  }

  Policy one(const format::Policy& policy) const {
    return {.strip_path = policy.strip_path != 0,
            .https_only = policy.https_only != 0,
            .path_prefix = text(policy.path_prefix),
            .host = text(policy.host),
            .retries = unless_absent(policy.retries),
            .connect_timeout_ms = unless_absent(policy.connect_timeout_ms),
            .write_timeout_ms = unless_absent(policy.write_timeout_ms),
            .read_timeout_ms = unless_absent(policy.read_timeout_ms)};
  }

  HostPort one(const format::Endpoint& endpoint) const {
    return {text(endpoint.host), endpoint.port};
  }

  Backend one(const format::Backend& backend) const {
    return {text(backend.name_space), text(backend.name),
            text(backend.port),       backend.protocol,
            backend.source,           all(slice(from.endpoints, backend.endpoints))};
  }

  Route one(const format::Route& route) const {
    std::vector<std::string> methods;
    if (const std::string_view joined = from.text(route.methods); !joined.empty()) {
      for (const std::string_view method : split(joined, ',')) methods.emplace_back(method);
    }
    return {.pattern = {route.kind, text(route.pattern)},
            .methods = std::move(methods),
            .backend = unless_absent(route.backend),
            .status = route.status,
            .note = text(route.note),
            .policy = route.policy,
            .origin = route.origin,
            .path = text(route.path),
            .field = text(route.field),
            .place = {route.line, route.column, route.length},
            .after = route.after};
  }

  Set one(const format::Set& set) const {
    return {set.kind, text(set.host), all(slice(from.routes, set.routes))};
  }

  Certificate one(const format::Certificate& certificate) const {
    return {text(certificate.host), text(certificate.name_space), text(certificate.secret),
            certificate.origin};
  }

  Stream one(const format::Stream& stream) const {
    return {.mode = stream.mode,
            .host = text(stream.host),
            .port = stream.port,
            .secret = text(stream.secret),
            .backend = unless_absent(stream.backend),
            .origin = stream.origin,
            .place = {stream.line, stream.column, stream.length}};
  }
};

}  // namespace

Table decode_table(const Sections& artifact) {
  const Decoder decode{artifact};
  return {.profile = artifact.settings->profile,
          .address = decode.text(artifact.settings->address),
          .sets = decode.all(artifact.sets),
          .origins = decode.all(artifact.origins),
          .backends = decode.all(artifact.backends),
          .policies = decode.all(artifact.policies),
          .certificates = decode.all(artifact.certificates),
          .streams = decode.all(artifact.streams)};
}

}  // namespace minke

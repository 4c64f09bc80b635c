// Choices that the route model and the file format share. The numbers are stored in artifacts.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "runtime/model/pattern.h"

namespace minke {

enum class Transport : uint8_t { kHttpAndHttps, kHttp, kHttps, kTls, kTcp };

enum class HostKind : uint8_t {
  kExact,     // shop.example.com
  kOneLabel,  // *.example.com, where the star is one label.
  kSuffix,    // *.example.com, where it is any number of them.
  kPrefix,    // shop.*
  kAny,
};

// The steps of minke's own order of routes, the weightiest first. Between routes that are not
// neighbours it is the weightiest of the criteria from one to the other.
enum class Criterion : uint8_t {
  kTier,  // ACME challenges come first, and default backends last.
  kPriority,
  kKindOfObject,
  kKindOfPath,
  kLength,
  kExactFirst,
  kName,
  kNamespace,
  kKindName,
  kWritten,

};

enum class Protocol : uint8_t { kHttp1, kH2c };

// Only the operator's own --backend may name a local address without --allow-local-backends.
enum class AddressSource : uint8_t { kNone, kFlag, kEndpoints, kExternalName, kClusterIp, kDns };

enum class StreamMode : uint8_t { kTcp, kTerminate, kPassthrough };

// The name of each value, in order. Their sizes tell the verifier which numbers exist.
template <typename Enum>
inline constexpr std::array<std::string_view, 0> kEnumNames{};

template <typename... Names>
constexpr auto enum_names(Names... names) {
  return std::array<std::string_view, sizeof...(Names)>{names...};
}

template <>
inline constexpr auto kEnumNames<Transport> =
    enum_names("HTTP and HTTPS", "HTTP", "HTTPS", "TLS", "TCP");
template <>
inline constexpr auto kEnumNames<HostKind> =
    enum_names("exact", "wildcard", "suffix", "prefix", "any");
template <>
inline constexpr auto kEnumNames<MatchKind> =
    enum_names("Exact", "Prefix", "String", "Regex", "Default");
template <>
inline constexpr auto kEnumNames<Protocol> = enum_names("http/1.1", "h2c");
template <>
inline constexpr auto kEnumNames<AddressSource> =
    enum_names("none", "flag", "endpoints", "external-name", "cluster-ip", "dns");
template <>
inline constexpr auto kEnumNames<StreamMode> = enum_names("tcp", "termination", "passthrough");

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return kEnumNames<Enum>[static_cast<size_t>(value)];
}

}  // namespace minke

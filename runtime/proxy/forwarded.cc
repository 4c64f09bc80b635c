#include "runtime/proxy/forwarded.h"

#include <algorithm>
#include <ranges>

#include "runtime/base/text.h"
#include "runtime/http/envelope.h"

namespace minke::proxy {
namespace {

using http::Known;

// CGI-style backends read "_" as "-", so both spellings are a claim.
bool claims_origin(const http::HeaderField& field) {
  if (field.known == Known::kForwarded) return true;
  if (to_lower(field.name[0]) != 'x') return false;
  const auto plain = [](char c) { return c == '_' ? '-' : to_lower(c); };
  constexpr std::string_view kPrefix = "x-forwarded-";
  constexpr std::string_view kRealIp = "x-real-ip";
  return std::ranges::equal(field.name.substr(0, kPrefix.size()), kPrefix, {}, plain) ||
         std::ranges::equal(field.name, kRealIp, {}, plain);
}

std::string_view via(http::Version version) {
  return version == http::Version::kHttp11  ? "1.1 minke"
         : version == http::Version::kHttp2 ? "2 minke"
                                            : "1.0 minke";
}

}  // namespace

uint32_t gateway_hops(http::FieldSpan fields) {
  uint32_t hops = 0;
  for (const http::HeaderField& field : fields) {
    if (field.known != Known::kVia) continue;
    for (std::string_view list = field.value; !list.empty();) {
      if (http::pop_item(list).ends_with(" minke")) ++hops;
    }
  }
  return hops;
}

Sender::Sender(const http::Peer& peer, std::span<const net::Network> trusted_proxies)
    : trusted_proxies_(trusted_proxies),
      address_(peer.client),
      tls_(peer.tls),
      trusted_(is_trusted(peer.client)) {}

bool Sender::is_trusted(const net::Address& address) const {
  return std::ranges::any_of(
      trusted_proxies_, [&](const net::Network& network) { return network.contains(address); });
}

net::Address Sender::client(http::FieldSpan fields) const {
  net::Address nearest = address_;
  if (!trusted_) return nearest;
  for (const http::HeaderField& field : fields | std::views::reverse) {
    if (field.known != Known::kXForwardedFor) continue;
    for (std::string_view list = field.value; !list.empty();) {
      const size_t comma = list.rfind(',');
      const auto hop = net::Address::parse(trim(list.substr(comma + 1)));
      if (!hop) return nearest;
      nearest = *hop;
      if (!is_trusted(nearest)) return nearest;
      list = list.substr(0, comma == list.npos ? 0 : comma);
    }
  }
  return nearest;
}

bool Sender::used_https(http::FieldSpan fields) const {
  const http::HeaderField* const claim = trusted_ ? find(fields, Known::kXForwardedProto) : nullptr;
  return claim != nullptr ? equals_ignoring_case(claim->value, "https") : tls_;
}

http::Fields& Sender::forwarded_fields(const http::RequestHead& head) const {
  thread_local struct {
    http::Fields fields;
    std::string chain;
  } space;
  auto& [fields, chain] = space;
  fields.clear();
  chain.clear();
  for (const http::HeaderField& field : head.fields) {
    if (trusted_ && field.known == Known::kXForwardedFor) {
      if (!field.value.empty()) chain.append(field.value).append(", ");
    } else if (trusted_ || !claims_origin(field)) {
      fields.push_back(field);
    }
  }
  net::Address::IpText text;
  chain.append(address_.ip(text));
  const auto add_if_missing = [&](const http::HeaderField& field) {
    if (field.value.empty() || (trusted_ && find(space.fields, field.known) != nullptr)) return;
    space.fields.push_back(field);
  };
  add_if_missing({"X-Forwarded-For", chain, Known::kXForwardedFor});
  add_if_missing({"X-Forwarded-Host", head.host, Known::kXForwardedHost});
  add_if_missing({"X-Forwarded-Proto", tls_ ? "https" : "http", Known::kXForwardedProto});
  fields.push_back({"Via", via(head.version)});
  return fields;
}

http::Fields Sender::forwarded_trailers(http::FieldSpan trailers) const {
  http::Fields fields(trailers.begin(), trailers.end());
  if (!trusted_) std::erase_if(fields, claims_origin);
  return fields;
}

}  // namespace minke::proxy

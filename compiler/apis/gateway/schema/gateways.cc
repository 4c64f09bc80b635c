// GatewayClass, Gateway and ListenerSet.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "compiler/apis/gateway/schema/kinds.h"
#include "compiler/objects/names.h"
#include "runtime/base/text.h"

namespace minke::gateway::schema {
namespace {

using manifest::kConflictingFields;
using manifest::kInvalidValue;
using manifest::kMissingField;

Fault controller_pattern(std::string_view name) {
  static const RE2 kPath(R"([\w/.~%!$&'()*+,;=:-]+)");
  const size_t slash = name.find('/');
  if (slash == std::string_view::npos || !RE2::FullMatch(name.substr(slash + 1), kPath))
    return "must be a domain and a path, as in example.com/gateway";
  const Fault fault = manifest::dns_subdomain(name.substr(0, slash));
  return fault ? "has a domain that " + *fault : fault;
}

// The server anchors this pattern and the next only in part, so both allow more than they mean to.
Fault protocol_pattern(std::string_view protocol) {
  static const RE2 kPattern(R"(^[[:alnum:]]+(-+[[:alnum:]]+)*$|[a-z\d]/[[:alnum:]]+$)");
  if (RE2::PartialMatch(protocol, kPattern)) return std::nullopt;
  return "must be a word such as HTTP, HTTPS, TLS or TCP, or have a prefix, as in example.com/quic";
}

Fault address_type_pattern(std::string_view type) {
  static const RE2 kPattern(R"(^Hostname|(IP|Named)Address|[a-z\d]/[\w/.~%!$&'()*+,;=:-]+$)");
  if (RE2::PartialMatch(type, kPattern)) return std::nullopt;
  return "must be IPAddress, Hostname or NamedAddress, or have a prefix, as in example.com/pool";
}

// The server allows leading zeros in IPv4.
bool is_ip_address(std::string_view value) {
  static const RE2 kIpv4(R"((0*(25[0-5]|2[0-4]\d|1?\d?\d)\.){3}0*(25[0-5]|2[0-4]\d|1?\d?\d))");
  in6_addr parsed{};
  return RE2::FullMatch(value, kIpv4) ||
         (!value.contains('\0') && inet_pton(AF_INET6, std::string(value).c_str(), &parsed) == 1);
}

std::string_view address_type(const Field& address) {
  return value_or(address.node(), "type", "IPAddress");
}

void address_fits_its_type(const Field& address) {
  const Field value = address["value"];
  if (!value) return;
  if (address_type(address) == "IPAddress" && !is_ip_address(value.view())) {
    Finding& finding = value.report_invalid("is not an IP address");
    if (!manifest::rule_host(value.view())) finding.fix = "for a DNS name, add type: Hostname";
  }
  if (address_type(address) != "Hostname") return;
  if (const Fault fault = manifest::host_pattern(value.view())) {
    blame(address, value, kInvalidValue,
          fmt::format("hostname {} {}", in_quotes(value.view()), *fault));
  }
}

void addresses_differ(const Field& addresses) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Field& address : addresses.elements()) {
    const std::string_view type = address_type(address);
    const Field value = address["value"];
    if (!value || (type != "IPAddress" && type != "Hostname")) continue;
    if (seen.emplace(type, value.view()).second) continue;
    blame(addresses, value, kConflictingFields,
          fmt::format("address {} is given twice", in_quotes(value.view())), "remove one");
  }
}

void keys_are_qualified(const Field& entries) {
  for (const Field& entry : entries.entries()) {
    const std::string_view key = entry.node().key;
    Fault fault = manifest::qualified_name(key);
    if (!fault && key.find('/') == 253) fault = "has a prefix that is longer than 252 characters";
    if (!entry || !fault) continue;
    entries.report(kInvalidValue, fmt::format("key {} {}", in_quotes(key), *fault)).span =
        entry.key().span;
  }
}

void termination_has_certificate(const Field& tls) {
  const Node& node = tls.node();
  if (value_or(node, "mode", "Terminate") != "Terminate") return;
  if (size_of(node, "certificateRefs") + size_of(node, "options") > 0) return;
  blame(tls, tls, kMissingField, "this listener terminates TLS, but has no certificate",
        "name a Secret in certificateRefs");
}

void check_protocol(const Field& listeners, const Field& listener) {
  const std::string_view protocol = listener["protocol"].view();
  const Field tls = listener["tls"], host = listener["hostname"];
  const bool is_raw = protocol == "TCP" || protocol == "UDP";
  if (tls && (is_raw || protocol == "HTTP")) {
    blame(listeners, tls, kConflictingFields,
          fmt::format("a listener of protocol {} may not have tls", protocol),
          "remove tls, or use protocol HTTPS or TLS");
  }
  if (protocol == "HTTPS" && tls["mode"].view() == "Passthrough") {
    blame(listeners, tls["mode"], kConflictingFields, "an HTTPS listener must terminate TLS",
          "to pass TLS through, write protocol: TLS");
  }
  if (protocol == "TLS" && !tls) {
    blame(listeners, listener["protocol"], kMissingField, "a listener of protocol TLS needs tls",
          "add tls with mode: Passthrough, or with certificateRefs");
  }
  if (is_raw && !host.view().empty()) {
    blame(listeners, host, kConflictingFields,
          fmt::format("a listener of protocol {} may not have a hostname", protocol), "remove it");
  }
}

void listeners_are_distinct_and_whole(const Field& listeners) {
  std::set<std::string_view> names;
  std::set<std::tuple<int64_t, std::string_view, std::string_view>> places;
  for (const Field& listener : listeners.elements()) {
    check_protocol(listeners, listener);
    const Field name = listener["name"];
    if (!names.insert(name.view()).second) {
      blame(listeners, name, kConflictingFields, "each listener needs a name of its own",
            "rename this one");
    }
    const std::tuple place(listener["port"].node().integer, listener["protocol"].view(),
                           value_or(listener.node(), "hostname", "*"));
    if (places.insert(place).second) continue;
    blame(listeners, name, kConflictingFields,
          fmt::format("listener {} has the port, protocol and hostname of an earlier one",
                      in_quotes(name.view())),
          "merge the two, or change the port or hostname of one");
  }
}

void ports_differ(const Field& settings) {
  std::set<int64_t> seen;
  for (const Field& entry : settings.elements()) {
    if (seen.insert(entry["port"].node().integer).second) continue;
    blame(settings, entry["port"], kConflictingFields, "perPort may name each port only once",
          "merge the two entries");
  }
}

Schema namespaces_from(std::vector<std::string_view> choices) {
  const Schema expression = object(
      {{"key", text(), kRequired}, {"operator", text(), kRequired}, {"values", list(text())}});
  const Schema selector =
      object({{"matchLabels", map(text())}, {"matchExpressions", list(expression)}});
  return object({{"from", one_of(std::move(choices))}, {"selector", selector}});
}

Schema namespaced_reference() { return local_reference().with({{"namespace", namespace_name()}}); }

Schema listener_list() {
  const Schema tls = object({{"mode", one_of({"Terminate", "Passthrough"})},
                             {"certificateRefs", list(defaulted_reference(), 0, 64)},
                             {"options", tls_options()}})
                         .where(termination_has_certificate);
  const Schema route_kind = object({{"group", group_name()}, {"kind", kind_name(), kRequired}});
  const Schema allowed = object({{"namespaces", namespaces_from({"All", "Selector", "Same"})},
                                 {"kinds", list(route_kind, 0, 8)}});
  const Schema listener = object({{"name", section_name(), kRequired},
                                  {"port", port_number(), kRequired},
                                  {"protocol", text(1, 255, protocol_pattern), kRequired},
                                  {"hostname", hostname()},
                                  {"tls", tls},
                                  {"allowedRoutes", allowed}});
  return list(listener, 1, 64).unique("name").where(listeners_are_distinct_and_whole);
}

Schema gateway_tls() {
  const Schema validation =
      object({{"caCertificateRefs", list(namespaced_reference(), 1, 16), kRequired},
              {"mode", one_of({"AllowValidOnly", "AllowInsecureFallback"})}});
  const Schema clients = object({{"validation", validation}});
  const Schema of_port = object({{"port", port_number(), kRequired}, {"tls", clients, kRequired}});
  const Schema frontend =
      object({{"default", clients, kRequired},
              {"perPort", list(of_port, 0, 64).unique("port").where(ports_differ)}});
  return object({{"frontend", frontend},
                 {"backend", object({{"clientCertificateRef", defaulted_reference()}})}});
}

Shape listeners_status() {
  return manifest::list_of(
      manifest::fields({{"name", manifest::kAny},
                        {"attachedRoutes", manifest::kAny},
                        {"supportedKinds", manifest::list_of(any_values({"group", "kind"}))},
                        {"conditions", conditions_status()}}));
}

}  // namespace

KindSchema gateway_class() {
  return {object({{"controllerName", text(1, 253, controller_pattern), kRequired},
                  {"description", text(0, 64)},
                  {"parametersRef", namespaced_reference()}}),
          manifest::fields({{"conditions", conditions_status()},
                            {"supportedFeatures", manifest::list_of(any_values({"name"}))}})};
}

KindSchema gateway() {
  const Schema address =
      object({{"type", text(1, 253, address_type_pattern)}, {"value", text(0, 253)}})
          .where(address_fits_its_type);
  const Schema infrastructure =
      object({{"labels", map(text(0, 63, manifest::label_value), 8).where(keys_are_qualified)},
              {"annotations", map(text(0, 4096), 16).where(keys_are_qualified)},
              {"parametersRef", local_reference()}});
  const Schema allowed =
      object({{"namespaces", namespaces_from({"All", "Selector", "Same", "None"})}});
  return {object({{"gatewayClassName", object_name(), kRequired},
                  {"listeners", listener_list(), kRequired},
                  {"addresses", list(address, 0, 16).where(addresses_differ)},
                  {"allowedListeners", allowed},
                  {"infrastructure", infrastructure},
                  {"tls", gateway_tls()},
                  {"defaultScope", experimental()}}),
          manifest::fields({{"addresses", manifest::list_of(any_values({"type", "value"}))},
                            {"attachedListenerSets", manifest::kAny},
                            {"conditions", conditions_status()},
                            {"listeners", listeners_status()}})};
}

KindSchema listener_set() {
  return {
      object({{"parentRef", defaulted_reference(), kRequired},
              {"listeners", listener_list(), kRequired}}),
      manifest::fields({{"conditions", conditions_status()}, {"listeners", listeners_status()}})};
}

}  // namespace minke::gateway::schema

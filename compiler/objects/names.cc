#include "compiler/objects/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

struct NameRule {
  size_t longest;
  bool capitals;
  std::string_view marks;  // Allowed between letters and digits.
  std::string_view allowed;
};

constexpr NameRule kLabelRule{63, false, "-", "lower-case letters, digits and '-'"};
constexpr NameRule kPortRule{15, false, "-", "lower-case letters, digits and '-'"};
constexpr NameRule kSubdomainRule{253, false, "-.", "lower-case letters, digits, '-' and '.'"};
constexpr NameRule kWordRule{63, true, "-_.", "letters, digits, '-', '_' and '.'"};

Fault name_fault(std::string_view text, const NameRule& rule) {
  const auto allowed = [&](char c) {
    return is_lower(c) || is_digit(c) || (rule.capitals && is_upper(c)) || rule.marks.contains(c);
  };
  if (text.empty()) return "may not be empty";
  if (!std::ranges::all_of(text, allowed)) return fmt::format("may hold only {}", rule.allowed);
  if (text.size() > rule.longest) return fmt::format("is longer than {} characters", rule.longest);
  if (!is_alnum(text.front()) || !is_alnum(text.back())) {
    return "must start and end with a letter or a digit";
  }
  return std::nullopt;
}

// Kubernetes allows leading zeros here.
bool is_dotted_quad(std::string_view text) {
  if (text.empty() || !is_digit(text.back())) return false;
  const auto parts = split(text, '.');
  return parts.size() == 4 && std::ranges::all_of(parts, [](std::string_view part) {
           return parse_integer<uint8_t>(part).has_value();
         });
}

}  // namespace

Fault dns_label(std::string_view text) { return name_fault(text, kLabelRule); }

Fault dns_subdomain(std::string_view text) {
  if (Fault fault = name_fault(text, kSubdomainRule)) return fault;
  if (text.contains("..") || text.contains(".-") || text.contains("-.")) {
    return "must have a letter or a digit on both sides of each dot";
  }
  return std::nullopt;
}

Fault service_name(std::string_view text) {
  if (Fault fault = dns_label(text)) return fault;
  return is_lower(text.front()) ? Fault() : "must start with a letter";
}

void require_service_name(const Field& name) {
  name.require(name.is_stored() ? dns_label : service_name);
}

Fault port_name(std::string_view text) {
  if (Fault fault = name_fault(text, kPortRule)) return fault;
  if (std::ranges::none_of(text, is_lower)) return "is read as a name, and so must hold a letter";
  return text.contains("--") ? "may not hold \"--\"" : Fault();
}

Fault path_segment(std::string_view text) {
  if (text == "." || text == "..") return "is not allowed";
  return text.contains('/') || text.contains('%') ? "may not hold '/' or '%'" : Fault();
}

Fault qualified_name(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return name_fault(text, kWordRule);
  if (Fault fault = dns_subdomain(text.substr(0, slash))) return "has a prefix that " + *fault;
  if (Fault fault = name_fault(text.substr(slash + 1), kWordRule)) {
    return "has a part after its prefix that " + *fault;
  }
  return std::nullopt;
}

Fault label_value(std::string_view text) {
  return text.empty() ? std::nullopt : name_fault(text, kWordRule);
}

Fault host_pattern(std::string_view text) {
  if (text.contains("://")) return "may not have a scheme";
  if (text.contains('/')) return "may not have a path";
  if (std::ranges::count(text, ':') == 1) return "may not have a port";
  if (text.size() > kSubdomainRule.longest) return "is longer than 253 characters";
  if (text.starts_with("*.")) text.remove_prefix(2);
  if (text.contains('*')) return "may have a * only as its first label, as in *.example.com";
  return dns_subdomain(text);
}

Fault rule_host(std::string_view text) {
  return is_dotted_quad(text) ? "must be a DNS name, not an IP address" : host_pattern(text);
}

Fault absolute_path(std::string_view text) {
  return text.starts_with('/') ? Fault() : "must start with /";
}

}  // namespace minke::manifest

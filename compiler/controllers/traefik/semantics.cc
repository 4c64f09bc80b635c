#include "compiler/controllers/traefik/semantics.h"

#include <algorithm>
#include <array>

#include "compiler/controllers/traefik/go.h"
#include "runtime/base/text.h"
#include "runtime/model/request_path.h"
#include "runtime/model/table.h"

namespace minke::traefik {
namespace {

// Decodes the escapes of the bytes for which `decodes` holds, and writes the others in upper case.
std::string decode_some(std::string_view path, bool (*decodes)(char)) {
  std::string out;
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i] != '%') {
      out += path[i];
      continue;
    }
    const int byte = hex_value(path[i + 1]) * 16 + hex_value(path[i + 2]);
    const auto c = static_cast<char>(byte);
    out += decodes(c) ? std::string(1, c) : fmt::format("%{:02X}", byte);
    i += 2;
  }
  return out;
}

bool is_unreserved(char c) { return is_alnum(c) || std::string_view("-._~").contains(c); }
bool is_not_reserved(char c) { return !std::string_view(":/?#[]@!$&'()*+,;=%").contains(c); }

// The backend gets the cleaned path too.
Result<ReadTarget> read_and_clean(std::string_view target) {
  if (!target.starts_with('/')) return fail("{}", describe(PathFault::kNotAbsolute));
  const std::string_view written = target.substr(0, target.find('?'));
  if (written.contains('#')) return fail("{}", describe(PathFault::kFragment));
  if (has_broken_escape(written)) return fail("{}", describe(PathFault::kBrokenEscape));
  UrlPath path = UrlPath::from_escaped(written);
  path.raw = decode_some(path.raw, is_unreserved);
  path.clean();
  ReadTarget read{.spelt_path = path.escaped(),
                  .query = std::string(target.substr(written.size()))};
  read.normal_path = decode_some(read.spelt_path, is_not_reserved);
  std::ranges::replace(read.query, ';', '&');
  return read;
}

std::string by_priority(const Table& /*table*/, const Route& first, const Route& second) {
  return fmt::format("{} beats {}", first.location, second.location);
}

std::string at_equal_priority(const Table& /*table*/, const Route& first, const Route& /*second*/) {
  return first.unknown.empty() ? "they have one priority, and do not differ for this request"
                               : first.unknown;
}

std::span<const OrderStep> priority_order() {
  static constexpr std::array<OrderStep, 2> kSteps = {
      {{"has the higher priority", by_priority}, {"has the same priority", at_equal_priority}}};
  return kSteps;
}

}  // namespace

const Semantics kSemantics{
    .name = "traefik", .read_target = read_and_clean, .order = priority_order};
const Semantics kNginxSemantics{
    .name = "traefik-nginx", .read_target = read_and_clean, .order = priority_order};

}  // namespace minke::traefik

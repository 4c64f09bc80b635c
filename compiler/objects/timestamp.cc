#include "compiler/objects/timestamp.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

// In the pattern, 0 stands for any digit.
bool starts_like(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text.substr(0, pattern.size()), pattern, [](char c, char like) {
    return like == '0' ? is_digit(c) : c == like;
  });
}

int number_at(std::string_view text, size_t at, size_t digits = 2) {
  return parse_integer<int>(text.substr(at, digits)).value_or(0);
}

std::optional<int> zone_seconds(std::string_view zone) {
  if (zone == "Z") return 0;
  if (zone.size() != 6 || !(starts_like(zone, "+00:00") || starts_like(zone, "-00:00"))) return {};
  if (number_at(zone, 1) > 24 || number_at(zone, 4) > 60) return {};
  return (zone[0] == '-' ? -60 : 60) * (number_at(zone, 1) * 60 + number_at(zone, 4));
}

}  // namespace

std::optional<std::string> utc_timestamp(std::string_view text) {
  constexpr std::string_view kPattern = "0000-00-00T00:00:00";
  if (!starts_like(text, kPattern)) return std::nullopt;
  std::string_view zone = text.substr(kPattern.size());
  if (starts_like(zone, ".0") || starts_like(zone, ",0")) {
    zone.remove_prefix(std::min(zone.find_first_not_of("0123456789", 1), zone.size()));
  }
  const auto offset = zone_seconds(zone);
  const std::tm written{.tm_sec = number_at(text, 17),
                        .tm_min = number_at(text, 14),
                        .tm_hour = number_at(text, 11),
                        .tm_mday = number_at(text, 8),
                        .tm_mon = number_at(text, 5) - 1,
                        .tm_year = number_at(text, 0, 4) - 1900};
  // timegm() carries what is out of range, such as 30 February, into the next field.
  std::tm carried = written;
  const std::time_t time = ::timegm(&carried);
  const bool real = carried.tm_mon == written.tm_mon && carried.tm_mday == written.tm_mday &&
                    carried.tm_min == written.tm_min && carried.tm_sec == written.tm_sec;
  if (!offset || !real) return std::nullopt;
  if (text.substr(kPattern.size()) == "Z") return std::string(text);
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(time - *offset));
}

}  // namespace minke::manifest

#include "runtime/http/http1_tidy.h"

#include <optional>
#include <string>
#include <utility>

#include "runtime/base/text.h"
#include "runtime/http/envelope.h"

namespace minke::http {
namespace {

// The first item of a list such as "5, 5" if all are the same number. Else the whole list.
std::string_view common_length(std::string_view list) {
  std::string_view rest = list;
  const std::string_view first = pop_item(rest);
  if (list.find_first_not_of("0123456789, \t") != list.npos || list.ends_with(',')) return list;
  while (!rest.empty()) {
    if (pop_item(rest) != first) return list;
  }
  return first;
}

}  // namespace

std::string_view tidy_head(std::string_view lines) {
  thread_local std::string tidy;
  tidy.clear();
  std::optional<std::string_view> length;
  lines.remove_suffix(1);  // The last LF.
  for (std::string_view line : split(lines, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const size_t colon = line.find(':');
    if (colon == line.npos || line.starts_with("HTTP/")) {
      tidy.append(line).append("\r\n");
      continue;
    }
    std::string_view name = line.substr(0, colon);
    name = name.substr(0, name.find_last_not_of(" \t") + 1);
    std::string_view value = line.substr(colon + 1);
    if (equals_ignoring_case(name, "content-length")) {
      value = common_length(value);
      if (std::exchange(length, value) == value) continue;
    }
    tidy.append(name).append(":").append(value).append("\r\n");
  }
  return tidy;
}

}  // namespace minke::http

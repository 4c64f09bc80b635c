// Input: a parameter's name, a line break, and a query. A condition sees the value that a plain
// reading of the query gives, and any value that a client escapes comes back as it was.
#include "fuzz/harness/target.h"
#include "runtime/base/percent.h"
#include "runtime/model/condition.h"

namespace minke::fuzz {
namespace {

// Byte by byte, with no searching.
std::optional<std::string> plain_reading(std::string_view query, std::string_view wanted) {
  std::string name, value;
  bool in_value = false;
  for (size_t i = 0; i <= query.size(); ++i) {
    std::string& part = in_value ? value : name;
    if (i == query.size() || query[i] == '&') {
      if (name == wanted) return value;
      name = value = "";
      in_value = false;
    } else if (query[i] == '=' && !in_value) {
      in_value = true;
    } else if (query[i] == '%' && i + 2 < query.size() && hex_value(query[i + 1]) >= 0 &&
               hex_value(query[i + 2]) >= 0) {
      part += static_cast<char>(hex_value(query[i + 1]) << 4 | hex_value(query[i + 2]));
      i += 2;
    } else {
      part += query[i];
    }
  }
  return std::nullopt;
}

}  // namespace

void check_input(std::string_view input) {
  const size_t end = input.find('\n');
  if (end == std::string_view::npos) return;
  const Attribute parameter{Attribute::Source::kQuery, std::string(input.substr(0, end))};
  const std::string query(input.substr(end + 1));
  require(value_of(parameter, {.target = "/p?" + query}) == plain_reading(query, parameter.name),
          "the first parameter of the name counts, decoded", input);

  Request request;
  request.add_parameter(percent_encode(parameter.name), percent_encode(query));
  require(value_of(parameter, request) == query, "an escaped value comes back", input);
}

}  // namespace minke::fuzz

#include "cli/render/table_words.h"

#include <fmt/core.h>

#include "cli/render/route_words.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {

std::string assumption_text(const Json& table) {
  const auto word = [&](const char* key) {
    return table.at(key).is_null() ? "" : shown(table, key);
  };
  const std::string name = word("name"), controller = word("controller"), basis = word("basis");
  if (table.at("modelled") == true) {
    if (basis.empty() || controller == "minke") return "";
    return fmt::format("{}: read as {} reads it, by {}", name, controller, basis);
  }
  if (controller.empty() || controller == "other")
    return name + ": its controller is not known, so minke follows the Kubernetes spec";
  return fmt::format("{}: minke has no model of {}, and follows the Kubernetes spec", name,
                     controller);
}

std::string assumption_line(const Json& table) {
  const std::string text = assumption_text(table);
  return text.empty() ? "" : text + "\n";
}

}  // namespace minke::cli

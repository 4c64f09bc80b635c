#include "compiler/yaml/json_errors.h"

#include <algorithm>

#include "runtime/base/json.h"

namespace minke::manifest {
namespace {

struct JsonErrorFinder {
  static bool null() { return true; }
  static bool boolean(bool /*value*/) { return true; }
  static bool number_integer(int64_t /*value*/) { return true; }
  static bool number_unsigned(uint64_t /*value*/) { return true; }
  static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
  static bool string(const std::string& /*value*/) { return true; }
  static bool binary(const Json::binary_t& /*value*/) { return true; }
  static bool key(const std::string& /*value*/) { return true; }
  static bool start_object(size_t /*size*/) { return true; }
  static bool start_array(size_t /*size*/) { return true; }
  static bool end_object() { return true; }
  static bool end_array() { return true; }

  bool parse_error(size_t end, const std::string& token, const std::exception& error) {
    std::string_view message = error.what();
    const size_t dash = message.find(" - ");
    message =
        dash == std::string_view::npos ? "a number is out of range" : message.substr(dash + 3);
    // The message ends by quoting the input, which may be a Secret.
    problem = message.substr(0, message.find("; last read"));
    offset = end - std::min(end, problem.starts_with("unexpected string") ? token.size() : 1);
    return false;
  }

  std::string problem = "expected an object";
  size_t offset = 0;
};

}  // namespace

SyntaxError explain_json_error(const Piece& document) {
  JsonErrorFinder finder;
  Json::sax_parse(document.text, &finder);
  const size_t offset = std::min(finder.offset, document.text.size() - 1);
  return {"invalid JSON: " + finder.problem,
          Cursor(document).span(document.text.substr(offset, 1))};
}

}  // namespace minke::manifest

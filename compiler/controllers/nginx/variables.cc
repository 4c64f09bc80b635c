#include "compiler/controllers/nginx/variables.h"

#include <algorithm>
#include <map>

#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

using Part = Template::Part;

struct Variable {
  std::string_view written;
  std::string_view name;
};

// `text` starts with a dollar: "$1", "$name" or "${name}".
Variable variable_at(std::string_view text) {
  if (text.size() > 1 && is_digit(text[1])) return {text.substr(0, 2), text.substr(1, 1)};
  const bool braced = text.starts_with("${");
  const std::string_view rest = text.substr(braced ? 2 : 1);
  const auto* end = std::ranges::find_if_not(rest, [](char c) { return is_alnum(c) || c == '_'; });
  const std::string_view name(rest.begin(), end);
  return {text.substr(0, name.size() + (braced ? 3 : 1)), name};
}

// None if the variable depends on more than the URL.
std::vector<Template::Piece> pieces_of(std::string_view name, Part path) {
  if (name.size() == 1 && name[0] >= '1' && name[0] <= '9')
    return {{.part = Part::kGroup, .group = static_cast<uint8_t>(name[0] - '0')}};
  if (name == "uri") return {{path}};
  if (name == "request_uri") return {{Part::kPath}, {Part::kQuery}};
  static const std::map<std::string_view, Part> kParts = {
      {"scheme", Part::kScheme},          {"host", Part::kHost},
      {"http_host", Part::kAuthority},    {"args", Part::kQueryText},
      {"query_string", Part::kQueryText}, {"is_args", Part::kQueryMark}};
  if (!kParts.contains(name)) return {};
  return {{kParts.at(name)}};
}

Template parse(std::string_view text, Part path) {
  Template parsed{.written = std::string(text)};
  for (size_t at = 0; (at = text.find('$')) != std::string_view::npos;) {
    const Variable variable = variable_at(text.substr(at));
    const std::vector<Template::Piece> pieces = pieces_of(variable.name, path);
    parsed.add(
        {.text = std::string(text.substr(0, at + (pieces.empty() ? variable.written.size() : 0)))});
    for (const Template::Piece& piece : pieces) parsed.add(piece);
    text.remove_prefix(at + variable.written.size());
  }
  parsed.add({.text = std::string(text)});
  return parsed;
}

}  // namespace

Template text_template(std::string_view text) { return parse(text, Part::kNormalPath); }

Template location_template(std::string_view text) { return parse(text, Part::kEscapedPath); }

Template same_request_at(std::string_view origin, bool keeps_final_slash) {
  Template location =
      location_template(std::string(origin) + (keeps_final_slash ? "$request_uri" : ""));
  if (keeps_final_slash) return location;
  location.add({Part::kTrimmedTarget});
  location.written += "$request_uri";
  return location;
}

BuildPath rewrite_to(std::string_view target) {
  BuildPath edit{.keeps_query = !target.ends_with('?'),
                 .written = std::string(target),
                 .when_empty = "rewrite-target leaves an empty path"};
  if (!edit.keeps_query) target.remove_suffix(1);
  const size_t mark = target.find('?');
  edit.path = text_template(target.substr(0, mark));
  if (mark != std::string_view::npos) edit.query = text_template(target.substr(mark + 1));
  return edit;
}

size_t highest_group(std::string_view text) {
  uint8_t highest = 0;
  for (const Template::Piece& piece : text_template(text).pieces)
    highest = std::max(highest, piece.group);
  return highest;
}

std::string foreign_variable(std::string_view text) {
  for (size_t at = 0; (at = text.find('$', at)) != std::string_view::npos; ++at) {
    const Variable variable = variable_at(text.substr(at));
    if (pieces_of(variable.name, Part::kNormalPath).empty()) return std::string(variable.written);
  }
  return "";
}

}  // namespace minke::nginx

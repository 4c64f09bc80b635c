#include "runtime/match/nginx_request.h"

#include <algorithm>
#include <optional>

#include "runtime/base/text.h"
#include "runtime/match/request_path.h"

namespace minke {
namespace {

Result<std::string> decode_all(std::string_view path) {
  std::string decoded;
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i] != '%') {
      decoded += path[i];
      continue;
    }
    if (i + 2 >= path.size() || hex_value(path[i + 1]) < 0 || hex_value(path[i + 2]) < 0) {
      return fail("{}", describe(PathFault::kBrokenEscape));
    }
    decoded += static_cast<char>(hex_value(path[i + 1]) * 16 + hex_value(path[i + 2]));
    i += 2;
  }
  if (decoded.contains('\0')) return fail("{}", describe(PathFault::kNul));
  return decoded;
}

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

std::optional<std::string> value_of(std::string_view name, const NginxVariables& variables) {
  const Request& request = variables.request;
  const size_t mark = request.target.find('?');
  std::string args = mark == std::string::npos ? "" : request.target.substr(mark + 1);
  if (name.size() == 1 && name[0] >= '1' && name[0] <= '9') {
    const size_t index = name[0] - '1';
    return index < variables.groups.size() ? variables.groups[index] : "";
  }
  if (name == "request_uri") {
    return request.target.substr(
        0,
        request.target.size() - (variables.drops_slash && request.target.ends_with('/') ? 1 : 0));
  }
  if (name == "scheme") return request.https ? "https" : "http";
  if (name == "host") return std::string(variables.host);
  if (name == "http_host") return request.authority;
  if (name == "uri") return std::string(variables.path);
  if (name == "args" || name == "query_string") return args;
  if (name == "is_args") return args.empty() ? "" : "?";
  return std::nullopt;
}

}  // namespace

Result<std::string> nginx_path(std::string_view target) {
  if (!target.starts_with('/')) return fail("{}", describe(PathFault::kNotAbsolute));
  const auto decoded = decode_all(target.substr(0, target.find_first_of("?#")));
  if (!decoded) return decoded;
  std::string normal;
  bool ends_in_slash = false;
  for (const std::string_view segment : split(std::string_view(*decoded).substr(1), '/')) {
    ends_in_slash = segment.empty() || segment == "." || segment == "..";
    if (!ends_in_slash) {
      (normal += '/') += segment;
    } else if (segment == "..") {
      if (normal.empty()) return fail("the path has a .. above the root");
      normal.resize(normal.rfind('/'));
    }
  }
  return ends_in_slash ? normal + '/' : normal;
}

std::string spell_path(Profile profile, std::string_view normal) {
  if (profile != Profile::kIngressNginx) return encode_path(normal);
  std::string spelt;
  for (const char& c : normal) spelt += c == '%' ? "%25" : encode_path({&c, 1});
  return spelt;
}

std::string NginxVariables::expand(std::string_view text) const {
  std::string expanded;
  for (size_t at = 0; (at = text.find('$')) != std::string_view::npos;) {
    const Variable variable = variable_at(text.substr(at));
    expanded += text.substr(0, at);
    expanded += value_of(variable.name, *this).value_or(std::string(variable.written));
    text.remove_prefix(at + variable.written.size());
  }
  return expanded += text;
}

std::string foreign_variable(std::string_view text) {
  const Request any;
  for (size_t at = 0; (at = text.find('$', at)) != std::string_view::npos; ++at) {
    const Variable variable = variable_at(text.substr(at));
    if (!value_of(variable.name, {any})) return std::string(variable.written);
  }
  return "";
}

std::string nginx_escape(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    const auto byte = static_cast<uint8_t>(c);
    if (byte <= ' ' || byte >= 0x7F || std::string_view("\"#%<>?\\^`{|}").contains(c)) {
      escaped += fmt::format("%{:02X}", byte);
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace minke

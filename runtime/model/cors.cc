#include "runtime/model/cors.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/model/request_view.h"

namespace minke {
namespace {

bool allows_all(const std::vector<std::string>& list) { return std::ranges::count(list, "*") > 0; }

// In lower case, and without the port if that is the scheme's own.
std::string plain_origin(std::string_view written) {
  std::string origin = to_lower(written);
  const std::string_view own_port = origin.starts_with("https:") ? ":443" : ":80";
  if (origin.ends_with(own_port)) origin.resize(origin.size() - own_port.size());
  return origin;
}

bool matches_origin(std::string_view pattern, std::string_view origin) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == origin;
  const std::string_view back = pattern.substr(star + 1);
  return origin.size() >= pattern.size() && origin.starts_with(pattern.substr(0, star)) &&
         origin.ends_with(back) &&
         origin.substr(star, origin.size() - star - back.size()).find_first_of(":/") ==
             std::string_view::npos;
}

bool allows_origin(const Cors& cors, std::string_view origin) {
  return allows_all(cors.origins) || std::ranges::any_of(cors.origins, [&](const auto& pattern) {
           return matches_origin(plain_origin(pattern), plain_origin(origin));
         });
}

}  // namespace

bool is_preflight(const RequestView& request) {
  return request.method == "OPTIONS" && request.header("origin", ',') &&
         request.header("access-control-request-method", ',');
}

HeaderEdits cors_headers(const Cors& cors, const RequestView& request) {
  HeaderEdits edits;
  const std::optional<std::string> origin = request.header("origin", ',');
  edits.add("Vary", "Origin");  // Or a cache would give one origin's answer to another.
  if (!origin || !allows_origin(cors, *origin)) return edits;
  const auto set = [&](std::string_view name, std::string value) {
    if (!value.empty()) edits.set(fmt::format("Access-Control-{}", name), std::move(value));
  };
  const auto listed_or_asked = [&](const std::vector<std::string>& list, const char* asked) {
    return allows_all(list) ? request.header(asked, ',').value_or("") : join(list, ", ");
  };
  set("Allow-Origin", *origin);
  set("Allow-Credentials", cors.credentials ? "true" : "");
  // With credentials, a browser takes "*" for a header's name.
  if (!cors.credentials || !allows_all(cors.exposed))
    set("Expose-Headers", join(cors.exposed, ", "));
  if (!is_preflight(request)) return edits;
  set("Allow-Methods", listed_or_asked(cors.methods, "access-control-request-method"));
  set("Allow-Headers", listed_or_asked(cors.headers, "access-control-request-headers"));
  set("Max-Age", std::to_string(cors.max_age));
  return edits;
}

HeaderEdits exclusive_cors_headers(const Cors& cors, const RequestView& request) {
  HeaderEdits edits;
  if (request.header("origin", ',') && !is_preflight(request)) {
    edits.remove("Access-Control-Allow-Origin");
    edits.remove("Access-Control-Allow-Credentials");
  }
  edits.append(cors_headers(cors, request));
  return edits;
}

std::string describe(const Cors& cors) {
  std::string text;
  const auto add = [&](std::string_view name, std::vector<std::string> list) {
    std::ranges::sort(list);
    if (!list.empty()) text += fmt::format("{} {}; ", name, join(list, ", "));
  };
  add("origins", cors.origins);
  add("methods", cors.methods);
  add("headers", cors.headers);
  add("exposes", cors.exposed);
  return fmt::format("{}{}max age {}", text, cors.credentials ? "credentials; " : "", cors.max_age);
}

}  // namespace minke

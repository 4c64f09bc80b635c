// The filters of HTTPRoute and GRPCRoute.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "compiler/apis/gateway/schema/kinds.h"

namespace minke::gateway::schema {
namespace {

using manifest::kConflictingFields;

Fault origin_pattern(std::string_view origin) {
  static const RE2 kPattern(
      R"(\*|https?://(\*|(\*\.)?[[:alnum:]-]+(\.[[:alnum:]-]+)*)(:\d{1,5})?)");
  if (RE2::FullMatch(origin, kPattern)) return std::nullopt;
  return "must be * or a scheme and a host with no path, as in https://*.example.com:8443";
}

void star_stands_alone(const Field& values) {
  if (values.node().children.size() < 2) return;
  for (const Field& value : values.elements()) {
    if (value.view() != "*") continue;
    blame(values, value, kConflictingFields,
          fmt::format("{} may not have \"*\" beside other entries", values.name()),
          "keep either \"*\" or the others");
  }
}

void path_fits_its_type(const Field& path) {
  check_variants(path, std::to_array<Variant>({{"ReplaceFullPath", "replaceFullPath"},
                                               {"ReplacePrefixMatch", "replacePrefixMatch"}}));
}

void fraction_is_at_most_one(const Field& fraction) {
  const int32_t numerator = fraction["numerator"].int32();
  const int32_t denominator = fraction["denominator"].int32(100);
  if (numerator <= denominator) return;
  blame(fraction, fraction["numerator"], manifest::kInvalidValue,
        fmt::format("the fraction {}/{} is more than all requests", numerator, denominator));
}

void mirror_has_one_share(const Field& mirror) {
  if (!has(mirror.node(), "percent") || !has(mirror.node(), "fraction")) return;
  blame(mirror, mirror["fraction"], kConflictingFields,
        "a mirror may have a percent or a fraction, but not both", "remove one");
}

void filter_fits_its_type(const Field& filter) {
  static constexpr auto kVariants =
      std::to_array<Variant>({{"RequestHeaderModifier", "requestHeaderModifier"},
                              {"ResponseHeaderModifier", "responseHeaderModifier"},
                              {"RequestMirror", "requestMirror"},
                              {"RequestRedirect", "requestRedirect"},
                              {"URLRewrite", "urlRewrite"},
                              {"ExtensionRef", "extensionRef"},
                              {"CORS", "cors"}});
  check_variants(filter, kVariants);
}

void filters_go_together(const Field& filters) {
  std::vector<std::string_view> earlier;
  const auto follows = [&](std::string_view type) { return std::ranges::count(earlier, type) > 0; };
  for (const Field& filter : filters.elements()) {
    const Field field = filter["type"];
    const std::string_view type = field.view();
    if (type == "RequestMirror" || type == "ExtensionRef" || type == "ExternalAuth") continue;
    if (follows(type)) {
      blame(filters, field, kConflictingFields,
            fmt::format("filters may have only one of type {}", type), "merge the two");
    } else if ((type == "URLRewrite" && follows("RequestRedirect")) ||
               (type == "RequestRedirect" && follows("URLRewrite"))) {
      blame(filters, field, kConflictingFields, "a request cannot be both redirected and rewritten",
            "remove one of the two filters; a redirect can set its own path and hostname");
    }
    earlier.push_back(type);
  }
}

Schema header_modifier() {
  const Schema header =
      object({{"name", header_name(), kRequired}, {"value", text(1, 4096), kRequired}});
  return object({{"set", list(header, 0, 16).unique("name")},
                 {"add", list(header, 0, 16).unique("name")},
                 {"remove", list(text(), 0, 16).unique()}});
}

Schema request_mirror() {
  const Schema fraction = object({{"numerator", number(0), kRequired}, {"denominator", number(1)}})
                              .where(fraction_is_at_most_one);
  return object({{"backendRef", backend_reference(), kRequired},
                 {"percent", number(0, 100)},
                 {"fraction", fraction}})
      .where(mirror_has_one_share);
}

Schema url_rewrite() {
  const Schema path =
      object({{"type", one_of({"ReplaceFullPath", "ReplacePrefixMatch"}), kRequired},
              {"replaceFullPath", text(0, 1024)},
              {"replacePrefixMatch", text(0, 1024)}})
          .where(path_fits_its_type);
  return object({{"hostname", precise_hostname()}, {"path", path}});
}

Schema request_redirect() {
  return url_rewrite().with({{"scheme", one_of({"http", "https"})},
                             {"port", port_number()},
                             {"statusCode", number_among({"301", "302", "303", "307", "308"})}});
}

Schema cors() {
  Schema method = http_method();
  method.choices.emplace_back("*");
  const Schema origin = text(1, 253, origin_pattern);
  return object({{"allowOrigins", list(origin, 0, 64).unique().where(star_stands_alone)},
                 {"allowMethods", list(method, 0, 9).unique().where(star_stands_alone)},
                 {"allowHeaders", list(header_name(), 0, 64).unique().where(star_stands_alone)},
                 {"exposeHeaders", list(header_name(), 0, 64).unique()},
                 {"allowCredentials", boolean()},
                 {"maxAge", number(1)}});
}

// The filters that both kinds have, and those of `types` and `more`.
Schema filter_list(std::vector<std::string_view> types,
                   std::initializer_list<Schema::Member> more) {
  types.insert(types.begin(), {"RequestHeaderModifier", "ResponseHeaderModifier", "RequestMirror",
                               "ExtensionRef"});
  const Schema filter = object({{"type", one_of(std::move(types)), kRequired},
                                {"requestHeaderModifier", header_modifier()},
                                {"responseHeaderModifier", header_modifier()},
                                {"requestMirror", request_mirror()},
                                {"extensionRef", local_reference()}})
                            .with(more)
                            .where(filter_fits_its_type);
  return list(filter, 0, 16).where(filters_go_together);
}

}  // namespace

Schema http_filters() {
  return filter_list({"RequestRedirect", "URLRewrite", "CORS"},
                     {{"requestRedirect", request_redirect()},
                      {"urlRewrite", url_rewrite()},
                      {"cors", cors()},
                      {"externalAuth", experimental()}});
}

Schema grpc_filters() { return filter_list({}, {}); }

}  // namespace minke::gateway::schema

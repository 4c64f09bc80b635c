#include "compiler/apis/point/objects.h"
#include "compiler/routes/annotations.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/regex_text.h"
#include "runtime/model/request_path.h"

namespace minke::routes {
namespace {

using manifest::IngressPoint;

BackendRef point_backend(const IngressPoint& point, const manifest::PointService& service,
                         const std::string& at) {
  return {
      .holder = &point,
      .name_space = service.name_space.value.empty() ? point.name_space : service.name_space.value,
      .name = written_as(service.name, at + ".name"),
      .port = service.port,
      .port_field = at + ".port"};
}

// A final "/*" means this path and all below it, and not a regex's "any number of slashes".
void set_url(PathRule& rule, const IngressPoint& point) {
  const std::string& url = rule.path.value;
  if (url.empty()) {  // An error, which must not close the whole host.
    rule.pattern = {MatchKind::kExact, ""};
    return;
  }
  if (!url.ends_with("/*") || url.ends_with("\\/*")) return set_regex(rule, url, point);
  const std::string stem = url.substr(0, url.size() - 2);
  if (wants_plain_prefixes(point)) {
    rule.pattern = {MatchKind::kPrefix, decode_rule_path(stem)};
  } else if (has_regex_syntax(stem)) {
    set_regex(rule, stem + "(?:/|$)", point);
  } else {
    rule.pattern = {MatchKind::kPrefix, stem};
  }
}

void declare_path_map(const IngressPoint& point, Declaration& declaration) {
  TlsRule tls{.secret = written_as(point.secret, "spec.secret")};
  if (!point.host.value.empty()) tls.hosts.push_back(written_as(point.host, "spec.host"));
  for (const manifest::PointHost& host : point.path_map) {
    const std::string at = fmt::format("spec.pathMap[{}]", host.host.value);
    for (size_t i = 0; i < host.paths.size(); ++i) {
      PathRule rule{.host = static_cast<uint32_t>(declaration.hosts.size()),
                    .path = written_as(host.paths[i].url, fmt::format("{}[{}].url", at, i)),
                    .backend = point_backend(point, host.paths[i].service,
                                             fmt::format("{}[{}].service", at, i))};
      set_url(rule, point);
      declaration.paths.push_back(std::move(rule));
    }
    declaration.hosts.push_back(host_rule(written_as(host.host, at)));
    if (host.host.value != point.host.value) tls.hosts.push_back(written_as(host.host, at));
  }
  if (!point.secret.value.empty()) declaration.tls.push_back(std::move(tls));
}

StreamRule point_stream(const IngressPoint& point) {
  StreamRule stream;
  stream.backend = point.service ? point_backend(point, *point.service, "spec.service")
                                 : BackendRef{.holder = &point,
                                              .name_space = point.name_space,
                                              .name = written_as(point.name, "metadata.name")};
  stream.backend.usual_port = static_cast<uint16_t>(point.port.value);
  if (point.tls_mode.value == manifest::TlsMode::kNone) {
    stream.port = stream.backend.usual_port;
    stream.listens_on = {std::to_string(point.port.value), point.port.span, "spec.port"};
    return stream;
  }
  stream.listens_on = written_as(point.host, "spec.host");
  if (point.tls_mode.value == manifest::TlsMode::kTermination) {
    stream.mode = StreamMode::kTerminate;
    stream.secret = written_as(point.secret, "spec.secret");
  } else {
    stream.mode = StreamMode::kPassthrough;
    if (point.port.value == 0) stream.backend.usual_port = 443;
  }
  return stream;
}

}  // namespace

Declaration declare_point(const IngressPoint& point, const Catalog& /*catalog*/,
                          const Controller& /*controller*/) {
  Declaration declaration = declare_common(point);
  if (!declaration.written_class && point.class_name && !point.class_name->value.empty()) {
    declaration.written_class = written_as(*point.class_name, "spec.ingressClassName");
  }
  if (!point.claim.value.empty()) declaration.claim = written_as(point.claim, "spec.claim");
  if (point.network) {
    declaration.stream = point_stream(point);
  } else {
    declare_path_map(point, declaration);
  }
  return declaration;
}

}  // namespace minke::routes

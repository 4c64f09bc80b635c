#include "compiler/controllers/traefik/providers/nginx_annotations.h"

#include <algorithm>

#include "compiler/controllers/traefik/annotations.h"
#include "compiler/routes/annotations.h"
#include "compiler/routes/go_values.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

Step fixed_redirect(std::string_view regex, std::string replacement, uint16_t status,
                    std::string written) {
  return {.kind = Step::Kind::kRedirectRegex,
          .written = std::move(written),
          .text = std::move(replacement),
          .regexes = {*GoRegex::compile(regex)},
          .status = status,
          .other_status = status};
}

Template template_of(std::initializer_list<Template::Piece> pieces, std::string written) {
  Template made{.written = std::move(written)};
  for (const Template::Piece& piece : pieces) made.add(piece);
  return made;
}

bool has_only(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char c) { return is_alnum(c) || punctuation.contains(c); });
}

// Traefik does not redirect a request to its own URL.
bool may_lead_to_itself(const std::string& url, const Router& router) {
  const auto request = request_for(url);
  if (!request || !has_only(url, "-._~/:?&=")) return true;
  const std::string_view path =
      std::string_view(request->target).substr(0, request->target.find('?'));
  return std::ranges::any_of(router.rule, [&](Term term) {
    std::erase_if(term, [](const Matcher& one) { return one.on > Matcher::On::kPathPrefix; });
    return request->url() == url && holds_for(term, *request, path) != false;
  });
}

// With no path to match, the target loses its groups and replaces the whole path.
Result<Step> rewrite_step(const std::string& path, const std::string& target,
                          const std::string& prefix) {
  const bool is_url = target.contains("://");
  auto regex =
      GoRegex::compile(path.empty() ? "^.*$" : fmt::format("(?i){}{}", path, is_url ? ".*" : ""));
  if (!regex) return fail(regex);
  Step step{
      .kind = Step::Kind::kRewriteTarget,
      .written = fmt::format("rewrite-target {}{}{}", target, path.empty() ? "" : " for ", path),
      .text = path.empty() ? GoRegex::compile(R"(\$[0-9]+)")->replace_all(target, "") : target,
      .regexes = {std::move(*regex)},
      .other_status = 302,
      .path_regex = path,
      .forwarded_prefix = has_only(prefix, "-._~/$:") ? prefix : ""};
  const bool has_stray_dollar = path.empty() && (step.text + step.forwarded_prefix).contains('$');
  if (has_stray_dollar || !step.regexes[0].is_usable() || (is_url && !target.starts_with("http")))
    return unknown_step("minke has no model of " + step.written + prefix);
  return step;
}

}  // namespace

const manifest::Entry* NginxIngress::find(std::string_view name) const {
  return object().annotation(fmt::format("{}{}", kNginxPrefix, name));
}

std::string NginxIngress::text(std::string_view name) const {
  const manifest::Entry* found = find(name);
  return found != nullptr ? found->value.value : "";
}

std::optional<bool> NginxIngress::flag(std::string_view name) const {
  return routes::parse_go_bool(text(name));
}

std::optional<int64_t> NginxIngress::number(std::string_view name) const {
  return routes::parse_go_integer(text(name));
}

Written NginxIngress::place_of(std::string_view name) const {
  const manifest::Entry& annotation = *find(name);
  return {"", annotation.key.span, routes::annotation_field(annotation)};
}

std::optional<Removal> NginxIngress::removal(const Options& options) const {
  for (const char* name : {"configuration-snippet", "server-snippet", "auth-snippet"}) {
    if (options.allow_snippet_annotations || text(name).empty()) continue;
    return Removal{
        fmt::format(
            "{} needs the setting allowSnippetAnnotations, so the whole Ingress is left out", name),
        place_of(name)};
  }
  for (const IngressPath& path : paths_of(*declaration)) {
    if (options.strict_validate_path_type &&
        path.type != manifest::PathType::kImplementationSpecific &&
        !has_only(path.rule.path.value, "._-/")) {
      return Removal{
          "this path needs pathType: ImplementationSpecific, so the whole Ingress is left out",
          path.rule.path};
    }
  }
  return std::nullopt;
}

Server NginxIngress::server_for(const routes::BackendRef& ref) const {
  using enum Server::Scheme;
  const std::string protocol = to_lower(text("backend-protocol"));
  return {.ref = ref,
          .scheme = protocol == "https"   ? kUncheckedHttps
                    : protocol == "grpcs" ? kUncheckedGrpcs
                    : protocol == "grpc"  ? kH2c
                                          : kHttp};
}

std::vector<Step> NginxIngress::early_steps() const {
  std::vector<Step> steps;
  if (find("custom-headers") != nullptr) {
    steps.push_back(
        unknown_step("custom-headers gives 503 unless Traefik's globalAllowedResponseHeaders lists "
                     "each header"));
  }
  if (flag("force-ssl-redirect") == true ||
      (!declaration->tls.empty() && flag("ssl-redirect") != false))
    steps.push_back(redirect_to_https(308, 308, "ssl-redirect"));
  return steps;
}

std::optional<Step> NginxIngress::app_root() const {
  using Part = Template::Part;
  const std::string root = text("app-root");
  if (!root.starts_with('/')) return std::nullopt;
  Step step = fixed_redirect(R"(^(https?://[^/]+)/(\?.*)?$)", "$1" + root, 302, "app-root " + root);
  step.other_status = 307;
  if (root != "/" && has_only(root, "-._~/")) {
    step.location =
        template_of({{Part::kScheme}, {.text = "://"}, {Part::kAuthority}, {.text = root}},
                    "$scheme://$http_host" + root);
  }
  return step;
}

Result<> NginxIngress::add_later_steps(Router& router) const {
  const std::string name =
      find("temporal-redirect") != nullptr ? "temporal-redirect" : "permanent-redirect";
  if (find(name) != nullptr) {
    int64_t code = number(name + "-code").value_or(0);
    if (code < 300 || code > 308) code = name.starts_with("temporal") ? 302 : 301;
    Step& step =
        router.steps.emplace_back(fixed_redirect(".*", text(name), code, name + " " + text(name)));
    if (!may_lead_to_itself(step.text, router)) step.location = Template::literal(step.text);
  }
  const std::string target(trim(text("rewrite-target")));
  if (!target.empty() && target != router.at.value) {
    auto step = rewrite_step(router.at.value, target, text("x-forwarded-prefix"));
    if (!step) return fail(step);
    router.steps.push_back(std::move(*step));
  }
  if (const std::string host = text("upstream-vhost"); host.contains('$')) {
    router.steps.push_back(unknown_step(fmt::format("upstream-vhost {} has a variable", host)));
  } else if (!host.empty()) {
    router.steps.push_back(
        {.kind = Step::Kind::kSetHost, .written = "upstream-vhost " + host, .text = host});
  }
  return {};
}

Step redirect_to_host(const std::string& host) {
  using Part = Template::Part;
  Step step = fixed_redirect("(https?)://[^/:]+(:[0-9]+)?/(.*)", fmt::format("$1://{}$2/$3", host),
                             308, "from-to-www-redirect to " + host);
  step.location =
      template_of({{Part::kScheme}, {.text = "://" + host}, {Part::kPath}, {Part::kQuery}},
                  fmt::format("$scheme://{}$request_uri", host));
  return step;
}

}  // namespace minke::traefik

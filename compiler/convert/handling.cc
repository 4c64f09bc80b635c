#include "compiler/convert/handling.h"

#include <algorithm>

#include "compiler/objects/names.h"
#include "runtime/base/text.h"
#include "runtime/model/apply.h"
#include "runtime/model/sendable.h"

namespace minke::convert {
namespace {

using Part = Template::Part;

constexpr std::string_view kSampleHost = "sample.invalid";

// A controller fills in its variables, and Gateway API would send them as they are.
bool has_variable(std::string_view value) {
  const size_t at = value.find('$');
  return at != std::string_view::npos && at + 1 < value.size() &&
         (is_alnum(value[at + 1]) || value[at + 1] == '{');
}

bool fits_header_name(std::string_view name) { return name.size() <= 256 && is_header_name(name); }

class Handler {
 public:
  Handler(const Explainer& source, const Route& route, const Site& site)
      : source_(source), route_(route), site_(site) {}

  Handled run(const Action& action) {
    if (const auto* forward = std::get_if<Forward>(&action)) {
      add_forward(action, *forward);
    } else if (const auto* redirect = std::get_if<Redirect>(&action)) {
      add_redirect(action, *redirect);
    } else if (!site_.https && answer_of(action).first == upgrade_required().status) {
      does_ = {.kind = Handling::Kind::kRedirect, .scheme = "https", .status = 308};
    } else if (const auto [status, reason] = answer_of(action); status != 500) {
      close("status", fmt::format("it answered {} ({})", status, reason));
    }
    return {std::move(does_), std::move(gaps_)};
  }

 private:
  void add_gap(std::string_view cause, const std::string& text) {
    gaps_.push_back({route_.origin, cause, route_.path.empty() ? text : route_.path + ": " + text});
  }

  void close(std::string_view cause, const std::string& reason) {
    does_ = {};
    add_gap(cause, reason + ", and now answers 500");
  }

  Applied sample(const Action& action) {
    const std::string path =
        std::string(site_.path).append(site_.type == PathMatch::Type::kExact ? "" : kSampleRest);
    spelt_ = spell_path(source_.table().semantics->decodes_every_escape, path);
    const Regex* capturing =
        route_.groups.empty() ? nullptr : source_.regexes().find(route_.groups);
    const std::vector<std::string_view> groups =
        capturing != nullptr ? capturing->groups_in(path) : std::vector<std::string_view>();
    MatchedRequest request{site_.https, kSampleHost, kSampleHost, path, spelt_, "", 0, groups};
    if (strips_match(action)) {
      request.matched =
          route_.pattern.kind == MatchKind::kRegex
              ? source_.regexes().find(route_.pattern.text)->match_length(path).value_or(0)
              : route_.pattern.text.size();
    }
    Applied applied;
    apply(action, 0, request, applied);
    return applied;
  }

  // `result` is what became of the sample's path. False if no filter does that.
  bool set_path(std::string_view result, std::string_view cause) {
    if (const size_t mark = result.find_first_of("?#"); mark != std::string_view::npos) {
      add_gap(cause, fmt::format("no filter can add {}", result.substr(mark)));
      result = result.substr(0, mark);
    }
    if (result == spelt_) return true;
    if (result.empty()) result = "/";
    const bool is_exact = site_.type == PathMatch::Type::kExact;
    const bool keeps_rest = !is_exact && result.ends_with(kSampleRest);
    if (keeps_rest) result.remove_suffix(kSampleRest.size());
    // A rewrite that doubles the slash at the join is taken to mean one.
    if (keeps_rest && result.ends_with('/')) result.remove_suffix(1);
    does_.path = {keeps_rest ? PathChange::Type::kPrefix : PathChange::Type::kWhole,
                  std::string(result)};
    return (result.empty() || result.starts_with('/')) && result.size() <= 1024 &&
           (is_exact || !result.contains(kSampleRest.substr(1, 8))) &&
           !result.contains(kSampleHost);
  }

  bool set_host(std::string_view host) {
    if (host.empty() || host == kSampleHost) return true;
    const std::string name = to_lower(host);
    if (name.contains(kSampleHost) || manifest::dns_subdomain(name)) return false;
    does_.host = name;
    return true;
  }

  HeaderEdits writable(const HeaderEdits& edits) {
    constexpr size_t kMostHeaders = 16, kLongestValue = 4096;
    HeaderEdits kept;
    for (const auto& [key, edit] : edits.edits()) {
      const std::string value = join(edit.added, ",");
      if (has_variable(value) || value.size() > kLongestValue || !fits_header_name(edit.name) ||
          kept.edits().size() == kMostHeaders || (value.empty() && !edit.added.empty())) {
        add_gap("headers", fmt::format("no filter can set the header {} as it was", edit.name));
        continue;
      }
      if (edit.removes) kept.remove(edit.name);
      if (!value.empty()) kept.add(edit.name, value);
    }
    return kept;
  }

  bool is_writable(BackendId id) {
    const Backend& backend = source_.table().backends[id];
    if (manifest::dns_label(backend.name) || manifest::dns_label(backend.name_space)) {
      close("external-host", fmt::format("its backend {} is no Service", backend.name));
      return false;
    }
    if (parse_integer<uint16_t>(backend.port).value_or(0) != 0) return true;
    close("port-name", fmt::format("the input has no number for the port of {}", backend.id()));
    return false;
  }

  void add_forward(const Action& action, const Forward& forward) {
    does_.kind = Handling::Kind::kForward;
    for (const Share& share : forward.shares) {
      const auto* id = std::get_if<BackendId>(&share.to);
      if (id != nullptr && !is_writable(*id)) return;
      if (id != nullptr) does_.backends.emplace_back(*id, share.weight);
    }
    if (does_.backends.empty()) return close("status", "it had no backend");
    const Edits& first = forward.shares[0].edits;
    if (!std::holds_alternative<KeepPath>(forward.edits.path) || !forward.edits.host.empty() ||
        !std::holds_alternative<KeepPath>(first.path) || !first.host.empty()) {
      const Applied applied = sample(action);
      if (!applied.backend) return void(does_ = {});
      if (!set_path(applied.target, "rewrite"))
        return close("rewrite", "no filter can rewrite its path as it was");
      if (!set_host(std::string_view(applied.host).substr(0, applied.host.find(':'))))
        add_gap("rewrite", "no filter can send the Host " + forward.edits.host.written);
    }
    HeaderEdits request = forward.edits.request, response = forward.edits.response;
    request.append(first.request);
    response.append(first.response);
    does_.request = writable(request);
    does_.response = writable(response);
    does_.extras = forward.edits.extras;
    std::erase_if(does_.extras.mirrors, [&](const Mirror& mirror) {
      return !parse_integer<uint16_t>(source_.table().backends[mirror.backend].port);
    });
    does_.request_ms = forward.timeouts.request_ms;
    does_.call_ms = forward.timeouts.call_ms;
  }

  // Takes the scheme, the host and the port off the front of a Location.
  bool set_origin(std::string_view& location) {
    if (location.starts_with('/')) return true;
    const bool https = location.starts_with("https://");
    if (!https && !location.starts_with("http://")) return false;
    location.remove_prefix(location.find("//") + 2);
    const std::string_view authority = location.substr(0, location.find_first_of("/?#"));
    location.remove_prefix(authority.size());
    const size_t colon = std::min(authority.find(':'), authority.size());
    const auto port =
        parse_integer<uint16_t>(authority.substr(std::min(colon + 1, authority.size())));
    does_.port = port.value_or(0) == (https ? 443 : 80) ? 0 : port.value_or(0);
    does_.scheme = https ? "https" : "http";
    return set_host(authority.substr(0, colon));
  }

  void add_redirect(const Action& action, const Redirect& redirect) {
    constexpr auto kStatuses = std::to_array<uint16_t>({301, 302, 303, 307, 308});
    does_.kind = Handling::Kind::kRedirect;
    does_.status = std::ranges::count(kStatuses, redirect.status) > 0 ? redirect.status : 302;
    std::string location = sample(action).location;
    // The final slash that such a redirect drops is not worth a rule of its own.
    if (redirect.location.uses(Part::kTrimmedTarget) && spelt_.ends_with('/')) location += '/';
    std::string_view rest = location;
    if (!set_origin(rest) || !set_path(rest, "redirect"))
      return close("redirect", "no filter can redirect as it did");
    if (redirect.location.uses(Part::kScheme)) does_.scheme.clear();
    does_.response = writable(redirect.response);
  }

  const Explainer& source_;
  const Route& route_;
  const Site& site_;
  std::string spelt_;  // The sample's path.
  Handling does_;
  std::vector<Gap> gaps_;
};

}  // namespace

Handled handle(const Explainer& source, const Route& route, ActionId action, const Site& site) {
  return Handler(source, route, site).run(source.table().actions[action]);
}

bool fits_a_regex(const Route& route, const Action& action) {
  const auto holds_path = [](const Template& text) {
    return text.uses(Part::kPath) || text.uses(Part::kNormalPath) || text.uses(Part::kEscapedPath);
  };
  const PathEdit& edit = path_edit_of(action);
  const auto* build = std::get_if<BuildPath>(&edit);
  const auto* replace = std::get_if<ReplacePrefix>(&edit);
  return (route.groups.empty() || !uses_groups(action)) && !strips_match(action) &&
         (build == nullptr || !holds_path(build->path)) &&
         (replace == nullptr || replace->prefix.size() <= 1);
}

PathChange seen_from(const PathChange& change, std::string_view prefix, std::string_view rest,
                     PathMatch::Type type) {
  if (change.type == PathChange::Type::kNone) return {};
  const bool keeps_rest = change.type == PathChange::Type::kPrefix;
  const std::string path = change.value + std::string(keeps_rest ? rest : "");
  if (type == PathMatch::Type::kPrefix) return {change.type, path};
  if (path == std::string(prefix).append(rest)) return {};
  return {PathChange::Type::kWhole, path.empty() ? "/" : path};
}

}  // namespace minke::convert

#include "compiler/controllers/traefik/steps.h"

#include <algorithm>

#include "runtime/base/percent.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

std::string with_leading_slash(std::string path) {
  return path.empty() || path.starts_with('/') ? std::move(path) : "/" + path;
}

// Go parses a Location and writes it again, which changes any other.
bool survives_parsing(std::string_view url) {
  const std::string_view start = url.substr(0, url.find_first_of("?#"));
  const std::string_view scheme = start.substr(0, start.find_first_of(":/"));
  return !url.empty() && is_valid_spelling(start) && !url.ends_with('#') &&
         std::ranges::none_of(scheme, is_upper) &&
         std::ranges::all_of(url, [](char c) { return c > ' ' && c < 0x7F; });
}

class StepRunner {
 public:
  StepRunner(const Request& request, const ReadTarget& target)
      : request_(request),
        query_(request.target.substr(std::min(request.target.find('?'), request.target.size()))),
        path_(UrlPath::from_escaped(target.spelt_path)) {}

  // The answer, if the step ends the request.
  std::optional<Action> run(const Step& step) {
    if (step.only_plain_http && request_.https) return std::nullopt;
    if (step.kind >= Step::Kind::kRedirectScheme && !sent_path().starts_with('/'))
      return Unknown{fmt::format("{} meets the path {}, which has no leading slash", step.written,
                                 sent_path())};
    switch (step.kind) {
      case Step::Kind::kStripPrefix:
        strip_first_prefix(step);
        return std::nullopt;
      case Step::Kind::kAddPrefix:
        path_.decoded = with_leading_slash(step.text + path_.decoded);
        if (!path_.raw.empty()) path_.raw = with_leading_slash(step.text + path_.raw);
        return std::nullopt;
      case Step::Kind::kReplacePath:
        return set_path(step.text, step);
      case Step::Kind::kReplacePathRegex:
        if (!step.regexes[0].matches(current_path())) return std::nullopt;
        return set_path(step.regexes[0].replace_all(current_path(), step.text), step);
      case Step::Kind::kRewriteTarget:
        return rewrite_target(step);
      case Step::Kind::kSetHost:
        edits_.host = Template::literal(step.text);
        return std::nullopt;
      case Step::Kind::kRedirectScheme:
        return redirect_scheme(step);
      case Step::Kind::kRedirectRegex:
        return redirect_regex(step);
      case Step::Kind::kUnknown:
        break;
    }
    return Unknown{step.text};
  }

  Action finish(Action last) const {
    auto* forward = std::get_if<Forward>(&last);
    if (forward == nullptr) return last;
    const std::string path = sent_path();
    // Go would take such a path for another form of target.
    if (!path.starts_with('/') && path.find_first_of(":*") != std::string::npos)
      return Unknown{
          fmt::format("its middlewares make the path {}, which has no leading slash", path)};
    forward->edits = edits_;
    forward->edits.path = ReplacePath{path};
    return last;
  }

 private:
  std::string current_path() const { return path_.raw.empty() ? path_.escaped() : path_.raw; }
  std::string sent_path() const { return path_.decoded.empty() ? "/" : path_.escaped(); }
  std::string scheme() const { return request_.https ? "https" : "http"; }

  void strip_first_prefix(const Step& step) {
    for (const std::string& prefix : step.prefixes) {
      if (path_.decoded.starts_with(prefix)) return strip(prefix);
    }
    for (const GoRegex& regex : step.regexes) {
      const std::string prefix(regex.first_match(path_.decoded).value_or(""));
      if (!prefix.empty() && path_.decoded.starts_with(prefix)) return strip(prefix);
    }
  }

  void strip(const std::string& prefix) {
    size_t spelt = 0;
    for (size_t i = 0; i < prefix.size() && spelt < path_.raw.size(); ++i)
      spelt += path_.raw[spelt] == '%' ? 3 : 1;
    path_ = {with_leading_slash(path_.decoded.substr(prefix.size())),
             with_leading_slash(path_.raw.substr(std::min(spelt, path_.raw.size())))};
    if (!path_.decoded.empty()) path_.clean();
    if (!edits_.request.edits().contains("x-forwarded-prefix"))
      edits_.request.remove("X-Forwarded-Prefix");
    edits_.request.add("X-Forwarded-Prefix", prefix);
  }

  std::optional<Action> set_path(const std::string& escaped, const Step& step) {
    if (has_broken_escape(escaped)) return Respond{500, step.written + " makes a broken escape"};
    path_ = {percent_decode(escaped), escaped};
    return std::nullopt;
  }

  std::optional<Action> rewrite_target(const Step& step) {
    const GoRegex& regex = step.regexes[0];
    const std::string before = current_path();
    if (!regex.matches(before)) return std::nullopt;
    const std::string after = regex.replace_all(before, step.text);
    if (after.empty()) return Respond{500, "rewrite-target leaves an empty path"};
    if (step.text.contains("://")) {
      std::string query = after.contains('?') || query_ == "?" ? "" : query_;
      std::ranges::replace(query, ';', '&');
      return redirect(after + query, step);
    }
    if (!step.forwarded_prefix.empty())
      edits_.request.set("X-Forwarded-Prefix", regex.replace_all(before, step.forwarded_prefix));
    return set_path(after, step);
  }

  Action redirect(const std::string& url, const Step& step) const {
    if (!survives_parsing(url))
      return Unknown{
          fmt::format("{} redirects to \"{}\", or to another spelling of it", step.written, url)};
    return Redirect{.status = request_.method == "GET" ? step.status : step.other_status,
                    .location = Template::literal(url),
                    .reason = step.written};
  }

  // A redirect that would change nothing still parses the URL again.
  std::optional<Action> pass_on() {
    path_ = UrlPath::from_escaped(sent_path());
    return std::nullopt;
  }

  std::optional<Action> redirect_scheme(const Step& step) {
    const std::string& authority = request_.authority;
    const size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
    std::string port = colon == std::string::npos ? "" : authority.substr(colon + 1);
    if (port == (request_.https ? "443" : "80")) port.clear();
    if (step.text == scheme() && step.port == port) return pass_on();
    return redirect(fmt::format("{}://{}{}{}{}{}", step.text, authority.substr(0, colon),
                                step.port.empty() ? "" : ":", step.port, sent_path(), query_),
                    step);
  }

  std::optional<Action> redirect_regex(const Step& step) {
    const std::string url =
        fmt::format("{}://{}{}{}", scheme(), request_.authority, sent_path(), query_);
    const std::string changed = step.regexes[0].replace_all(url, step.text);
    if (changed != url) return redirect(changed, step);
    return step.regexes[0].matches(url) ? pass_on() : std::nullopt;
  }

  const Request& request_;
  std::string query_;  // As it came: only a backend gets & for a semicolon.
  UrlPath path_;
  Edits edits_;
};

}  // namespace

Step unknown_step(std::string why) { return {.written = why, .text = std::move(why)}; }

Step redirect_to_https(uint16_t status, uint16_t other_status, std::string written) {
  return {.kind = Step::Kind::kRedirectScheme,
          .written = std::move(written),
          .text = "https",
          .status = status,
          .other_status = other_status,
          .only_plain_http = true};
}

Action run_steps(std::span<const Step> steps, Action last, const Request& request,
                 const ReadTarget& target) {
  StepRunner runner(request, target);
  for (const Step& step : steps) {
    if (std::optional<Action> answer = runner.run(step)) return std::move(*answer);
  }
  return runner.finish(std::move(last));
}

}  // namespace minke::traefik

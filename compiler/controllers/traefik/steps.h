// The middlewares that change a request's fate, and what they do to one request.
#pragma once

#include <span>

#include "compiler/controllers/traefik/go.h"
#include "runtime/model/action.h"
#include "runtime/model/request.h"
#include "runtime/model/semantics.h"

namespace minke::traefik {

struct Step {
  enum class Kind : uint8_t {
    kStripPrefix,       // The first of `prefixes` that fits, or else of `regexes`.
    kAddPrefix,         // `text`
    kReplacePath,       // With `text`.
    kReplacePathRegex,  // Each match of the one regex with `text`.
    kRewriteTarget,     // The same, as ingress-nginx's annotation is read.
    kSetHost,           // To `text`.
    kRedirectScheme,    // To `text`, and `port`.
    kRedirectRegex,     // As kReplacePathRegex, in the URL.
    kUnknown,           // `text` says why.
  };

  Kind kind = Kind::kUnknown;
  std::string written;  // For reports. Equal only for steps that do the same.
  std::string text;
  std::vector<std::string> prefixes;
  std::vector<GoRegex> regexes;
  std::string port;
  uint16_t status = 302, other_status = 307;  // For GET, and for the other methods.
  bool only_plain_http = false;

  // Of a kRedirectRegex: where it sends every request of its router, if a template can say that.
  Template location;

  // Of a kRewriteTarget.
  std::string path_regex, forwarded_prefix;

  bool edits_path() const { return kind <= Kind::kRewriteTarget; }
};

Step unknown_step(std::string why);
Step redirect_to_https(uint16_t status, uint16_t other_status, std::string written);

// What the steps make of `last`, for this request.
Action run_steps(std::span<const Step> steps, Action last, const Request& request,
                 const ReadTarget& target);

}  // namespace minke::traefik

#include <fmt/chrono.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/tls/secrets.h"

namespace minke::lint {
namespace {

constexpr std::time_t kDay = std::time_t{24} * 60 * 60;

std::string date_of(std::time_t time) { return fmt::format("{:%Y-%m-%d}", fmt::gmtime(time)); }

std::string date_fault(const KeyPair& pair, std::time_t now) {
  const std::time_t from = pair.valid_from();
  const std::time_t until = pair.valid_until();
  if (until < now) return "expired on " + date_of(until);
  if (from > now + kDay) return "is not valid before " + date_of(from);
  return until - now < std::min(14 * kDay, (until - from) / 4) ? "expires on " + date_of(until)
                                                               : "";
}

void check_certificate_expiry(const Routing& routing, Report& report) {
  for (const SecretUse* use : first_uses(routing)) {
    const KeyPair* pair = routing.input.key_pair(*use->secret);
    const std::string fault = pair != nullptr ? date_fault(*pair, std::time(nullptr)) : "";
    if (!fault.empty()) report_secret(*use, "has a certificate that " + fault, report);
  }
}

}  // namespace

extern const Rule kCertificateExpiry{
    .name = "certificate-expiry",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "a certificate has expired, soon will, or is not valid yet",
    .help =
        R"(Clients refuse a certificate outside its dates. Soon means within 14 days, or within the last
quarter of a life that is shorter than 56.

This is the only rule that depends on the clock, and only `lint` runs it.)",
    .check_routing = check_certificate_expiry,
};

}  // namespace minke::lint

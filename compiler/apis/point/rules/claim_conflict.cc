#include <arpa/inet.h>

#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

// One IPv6 address has many spellings.
std::string address_bytes(const std::string& host) {
  std::string bytes(sizeof(in6_addr), '\0');
  return ::inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1 ? bytes : host;
}

void check_claim_conflict(const Input& input, Report& report) {
  std::map<HostPort, const manifest::Claim*> holders;
  for (const auto& claim : input.catalog.all<manifest::Claim>()) {
    const auto address = parse_host_port(claim->address.value, 80);
    if (claim->invalid || !address) continue;
    const auto [first, is_new] =
        holders.emplace(HostPort{address_bytes(address->host), address->port}, claim);
    if (is_new) continue;
    Problem& problem =
        report.add(*claim, routes::Written{"", claim->address.span, "spec.address"},
                   fmt::format("the address {} is claimed twice", claim->address.value));
    problem.involved = {first->second};
    problem.notes = {
        fmt::format("{} has it too", cite(*first->second, first->second->address.span))};
  }
}

}  // namespace

extern const Rule kClaimConflict{
    .name = "claim-conflict",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .fallout = Fallout::kDrop,
    .summary = "two Claims have one address",
    .help =
        R"(A Claim stands for one gateway, and two gateways cannot listen on one address. An address with
no port has the port 80. Give each Claim its own, or let the objects join the same Claim.)",
    .check_input = check_claim_conflict,
};

}  // namespace minke::lint

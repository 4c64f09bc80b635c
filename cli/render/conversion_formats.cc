#include "cli/render/conversion_formats.h"

#include <algorithm>

#include "cli/render/diff_words.h"
#include "cli/render/table_words.h"
#include "compiler/compare/report.h"
#include "compiler/driver/answers.h"
#include "compiler/prove/diff_json.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

using convert::ObjectVerdict;
using VerdictKind = ObjectVerdict::Kind;

struct CauseHelp {
  std::string_view cause, meaning, advice;
  bool is_usual = false;  // A move changes it, whatever is written.
};

constexpr auto kCauseHelp = std::to_array<CauseHelp>({
    {"odd-paths", "paths with dot segments, %2F, %25 or %0A are read differently",
     "check that no client sends them", true},
    {"controller-endpoints", "the controller's own paths and default certificate go",
     "point probes elsewhere; for https on every host, give --default-certificate", true},
    {"redirect-slash", "redirects keep a final slash, and write no default port",
     "browsers treat both alike", true},
    {"tuning", "buffers, body sizes and idle timeouts have no standard field",
     "set them on the new gateway, if it needs them", true},
    {"no-route-status", "a request that no route takes gets 404", "check your alerts", true},
    {"access", "no standard object can guard its paths",
     "add your gateway's own policy, and then the backends that the file's comments list"},
    {"backend-tls", "Gateway API verifies every backend that it speaks TLS to",
     "write a BackendTLSPolicy, or a TLSRoute to pass TLS through, and then add the backends"},
    {"invalid", "the object has an error", "mend it, and convert again"},
    {"unproven", "minke cannot tell whether it is the same",
     "test those requests on both gateways"},
    {"letter-case", "its regex ignored case, and a prefix does not",
     "accept it, if clients spell the path as it is written"},
    {"wildcard-depth", "a wildcard now matches any number of labels",
     "accept it, if no deeper name leads to the gateway"},
    {"redirect-query", "a redirect now passes the request's query on",
     "accept it, if the page that it leads to ignores queries"},
    {"port-name", "Gateway API needs the number of a Service's port",
     "add the Services to the input, or convert a dump of the cluster"},
    {"external-host", "a backend must be a Service", "make an ExternalName Service for the host"},
    {"regex", "only a regex can say it, and minke does not know this Gateway's regexes",
     "add its GatewayClass to the input, or write the match by hand"},
    {"listener", "the Gateway has no listener for these requests",
     "give the host a certificate, or give --default-certificate"},
    {"certificate", "a host gets another certificate, or none",
     "name its Secret, give --default-certificate, or with --parent add the Gateway to the input"},
    {"protocol", "the backend is spoken to in another protocol",
     "set appProtocol on the Service's port: kubernetes.io/h2c for gRPC"},
    {"annotation", "no standard object does what the annotation did",
     "use your gateway's own policy for it, or do without"},
    {"setting", "no standard object has this setting", "set it on the new gateway, or do without"},
    {"timeouts", "timeouts or retries have no field of the same meaning",
     "add timeouts to the rule by hand, or set them on the new gateway"},
    {"rewrite", "no filter sends the same path or Host",
     "let the backend take the new one, or use your gateway's own filter"},
    {"redirect", "no filter redirects to the same URL",
     "redirect in a backend, or accept the new URL"},
    {"https-redirect", "plain HTTP is redirected to https, where it was refused",
     "accept it, or remove the route that redirects"},
    {"headers", "no filter sets the same headers", "set them in the backend, or do without"},
    {"status", "a rule can answer only 500 by itself", "accept it, or let a backend answer"},
    {"lost-route", "some requests lose their route", "add a rule for those that clients send"},
    {"new-route", "some requests gain a route", "accept it, if the backend may get them"},
});

CauseHelp help_on(std::string_view cause) {
  const auto* found = std::ranges::find(kCauseHelp, cause, &CauseHelp::cause);
  if (found != kCauseHelp.end()) return *found;
  return {cause, "some requests are treated differently",
          "edit the route, and prove it again with minke diff"};
}

// Most controllers answer no path themselves, and so lose only their default certificate.
CauseHelp help_on(std::string_view cause, const convert::Conversion& conversion) {
  if (cause != name_of(prove::Cause::kControllerEndpoints) || conversion.loses_built_in_paths)
    return help_on(cause);
  return {cause, "hosts with no certificate of their own lose https",
          "for https on every host, give --default-certificate", true};
}

Json example_of(const convert::Evidence& evidence) {
  return prove::change_json(evidence.proof->before->table, evidence.proof->after->table,
                            *evidence.subject, *evidence.change);
}

std::string example_text(const convert::Evidence& evidence) {
  Json change = example_of(evidence);
  change["host"] = nullptr;  // No heading names it here.
  const auto [request, before, after, remark] = change_row(change);
  return fmt::format("{}  {}  ->  {}{}", request, before, after,
                     remark.empty() ? "" : "  [" + remark + "]");
}

// The objects that one cause holds up.
struct HeldUp {
  VerdictKind kind;
  std::string_view cause;
  std::vector<std::pair<const ObjectVerdict*, const convert::Evidence*>> objects;
};

// Blocked ones first, and the usual causes last.
std::vector<HeldUp> held_up_by_cause(std::span<const ObjectVerdict> verdicts) {
  std::map<std::pair<VerdictKind, std::string_view>, HeldUp> by_cause;
  for (const ObjectVerdict& verdict : verdicts) {
    for (const auto& [cause, evidence] : verdict.causes) {
      if (evidence.is_accepted) continue;
      by_cause.try_emplace({verdict.kind, cause}, HeldUp{verdict.kind, cause})
          .first->second.objects.emplace_back(&verdict, &evidence);
    }
  }
  std::vector<HeldUp> all;
  all.reserve(by_cause.size());
  for (auto& [key, one] : by_cause) all.push_back(std::move(one));
  std::ranges::stable_sort(all, {}, [](const HeldUp& one) {
    return std::tuple(one.kind != VerdictKind::kBlocked, help_on(one.cause).is_usual,
                      -std::ssize(one.objects));
  });
  return all;
}

std::string summary_text(const convert::Conversion& conversion, std::span<const HeldUp> causes,
                         const Painter& paint) {
  const std::vector<ObjectVerdict>& verdicts = conversion.verdicts;
  const auto count = [&](VerdictKind kind) {
    return std::ranges::count(verdicts, kind, &ObjectVerdict::kind);
  };
  std::string text = paint(
      Style::kBold,
      fmt::format("{}: {} same, {} differ{}, {} blocked", plural(verdicts.size(), "object"),
                  count(VerdictKind::kSame), count(VerdictKind::kDiffers),
                  count(VerdictKind::kDiffers) == 1 ? "s" : "", count(VerdictKind::kBlocked)));
  std::vector<std::vector<std::string>> rows;
  std::string flags;
  for (const auto& [kind, cause, objects] : causes) {
    rows.push_back({std::string(name_of(kind)), std::to_string(objects.size()), std::string(cause),
                    std::string(help_on(cause, conversion).meaning)});
    if (help_on(cause).is_usual) flags += fmt::format(" --accept {}", cause);
  }
  text += "\n" + join(align_columns(rows, "  "), "");
  const auto ready = std::ranges::count_if(verdicts, [](const ObjectVerdict& verdict) {
    return verdict.kind != VerdictKind::kBlocked &&
           std::ranges::all_of(verdict.causes, [](auto& one) {
             return one.second.is_accepted || help_on(one.first).is_usual;
           });
  });
  if (ready == count(VerdictKind::kSame)) return text;
  return text +
         paint(Style::kGreen,
               fmt::format("{} ready, once you accept what every move changes:", ready)) +
         flags + "\n";
}

std::string details_text(const HeldUp& held, const CauseHelp& help, const Painter& paint) {
  constexpr size_t kMostObjects = 50;
  std::string text = fmt::format("\n{}: {}\n", paint(Style::kBold, held.cause), help.advice);
  const size_t count = std::min(held.objects.size(), help.is_usual ? 1 : kMostObjects);
  for (const auto& [verdict, evidence] : std::span(held.objects).first(count)) {
    text += "  " + printable(verdict->object) + "\n";
    for (const std::string& reason : evidence->reasons) text += "    " + printable(reason) + "\n";
    if (evidence->change != nullptr) text += "    " + example_text(*evidence) + "\n";
  }
  if (count == held.objects.size()) return text;
  return text + fmt::format("  and {} more\n", held.objects.size() - count);
}

}  // namespace

std::string conversion_text(const convert::Conversion& conversion, const Painter& paint) {
  const std::vector<HeldUp> causes = held_up_by_cause(conversion.verdicts);
  std::string text = summary_text(conversion, causes, paint);
  for (const HeldUp& held : causes)
    text += details_text(held, help_on(held.cause, conversion), paint);
  if (!causes.empty()) text += "\n";
  for (const std::string& note : conversion.notes) text += "note: " + printable(note) + "\n";
  for (const compare::Compared& proof : conversion.proofs) {
    const std::string before = assumption_text(driver::table_json(proof.before->plan));
    const std::string after = assumption_text(driver::table_json(proof.after->plan));
    if (!before.empty()) text += "before, " + before + "\n";
    if (!after.empty()) text += "after, " + after + "\n";
  }
  return text;
}

Json conversion_json(const convert::Conversion& conversion, const std::set<std::string>& accepted) {
  Json objects = Json::array();
  for (const ObjectVerdict& verdict : conversion.verdicts) {
    Json& object = objects.emplace_back(Json{{"object", verdict.object},
                                             {"verdict", name_of(verdict.kind)},
                                             {"causes", Json::array()},
                                             {"accepted", Json::array()},
                                             {"details", Json::array()}});
    for (const auto& [cause, evidence] : verdict.causes) {
      object[evidence.is_accepted ? "accepted" : "causes"].push_back(cause);
      if (evidence.is_accepted) continue;
      object["details"].push_back(
          {{"cause", cause},
           {"reasons", evidence.reasons},
           {"example", evidence.change != nullptr ? example_of(evidence).at("example") : Json()},
           {"advice", help_on(cause, conversion).advice}});
    }
  }
  Json json;
  json["objects"] = std::move(objects);
  json["notes"] = conversion.notes;
  json["diff"] = compare::comparison_json(conversion.proofs, accepted);
  return json;
}

}  // namespace minke::cli

#include "compiler/lint/annotation/foreign.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

constexpr std::string_view kBackendTlsFix =
    "use a plain HTTP port, or an IngressPoint with tlsMode: Passthrough";

void check_backend_tls(const Routing& routing, Report& report) {
  if (!routing.controller.is_own()) return;
  for (const BackendUse& use : routing.backends()) {
    const auto& stream = use.declaration->stream;
    if (!use.found->wants_tls() || (stream && stream->mode != StreamMode::kTerminate)) continue;
    Problem& problem = report.add(use.holder(), use.port(),
                                  "this port asks for TLS, which minke does not speak to backends");
    problem.involved = {use.found->service};
    problem.notes = {fmt::format("{} gives it the appProtocol {}",
                                 cite(*use.found->service, use.found->port->app_protocol.span),
                                 use.found->app_protocol)};
    problem.fix = kBackendTlsFix;
  }
  for (const ForeignAnnotation& foreign : find_foreign(routing, AnnotationKind::kBackendTls)) {
    report_foreign(foreign, "asks for TLS to the backend, which minke does not speak", report).fix =
        kBackendTlsFix;
  }
}

}  // namespace

extern const Rule kBackendTls{
    .name = "backend-tls",
    .group = Group::kTls,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .summary = "a backend asks for TLS, which minke does not speak to backends",
    .help =
        R"(minke sends backends plain HTTP/1.1 or HTTP/2. It refuses a port with `appProtocol: https`, and
an annotation such as `backend-protocol: HTTPS`, so that it never sends in the clear what was
meant to be encrypted.

Use a plain port of the Service, or relay the connection untouched with an IngressPoint of
`type: network` and `tlsMode: Passthrough`. `--ignore-annotation KEY` accepts an annotation.)",
    .check_routing = check_backend_tls,
};

}  // namespace minke::lint

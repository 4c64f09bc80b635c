#include "compiler/controllers/nginx/rules/each_server.h"
#include "compiler/controllers/nginx/settings.h"
#include "compiler/lint/rule.h"

namespace minke::nginx {
namespace {

void check_snippet(const Routing& routing, Report& report) {
  for (const routes::Declaration* declaration : routing.declarations) {
    const manifest::Object& object = *declaration->object;
    const manifest::Entry* snippet =
        object.kind == "Ingress" ? read_settings(object).snippet : nullptr;
    if (snippet == nullptr) continue;
    report.add(object, *snippet, "by default, ingress-nginx drops an Ingress that has a snippet")
        .notes = {"its paths are left out of the table that is checked"};
  }
}

}  // namespace

extern const Rule kSnippet{
    .name = "nginx-snippet",
    .group = Group::kAnnotation,
    .severity = Severity::kNote,
    .summary = "ingress-nginx drops an Ingress with a snippet, unless it is set to allow them",
    .help =
        R"(A snippet is raw nginx configuration, and may do anything to a request. At its default settings
ingress-nginx drops the whole Ingress, and so does minke's model of it.

If your controller allows snippets, minke's answers for that Ingress's hosts do not hold. Read
the snippet, and check a copy of the Ingress without it.)",
    .check_routing = check_snippet,
};

}  // namespace minke::nginx

#include "compiler/convert/unseen.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/objects/words.h"

namespace minke::convert {
namespace {

// Whether it may hold routes of the same controller, such as an encrypted Ingress.
bool may_share_table(const manifest::Unread& unread, const routes::Controller& controller) {
  if (unread.role == manifest::Unread::Role::kFailure) return true;
  return unread.role == manifest::Unread::Role::kRoutes &&
         std::ranges::any_of(manifest::kinds(), [&](const manifest::Kind& kind) {
           if (kind.name != unread.noun || kind.declare == nullptr) return false;
           return kind.vendor.empty() ? unread.reason.contains("SOPS")
                                      : kind.vendor == controller.vendor;
         });
}

// Another project's routing kind is for that project's controller. These may give any object.
bool may_add_routes(const manifest::Unread& unread, const routes::Controller& controller) {
  constexpr std::string_view kRenderers =
      "Application ApplicationSet HelmChart HelmRelease Kustomization Release ResourceSet Template "
      "plugin";
  if (unread.role == manifest::Unread::Role::kDeployer) return true;
  return unread.role == manifest::Unread::Role::kRoutes &&
         (unread.name.empty() || has_word(kRenderers, unread.noun) ||
          controller.model == routes::Controller::Model::kSpecOnly);
}

}  // namespace

Result<> check_readable(const driver::Build& source) {
  for (const Finding& finding : source.findings) {
    if (finding.severity != Severity::kError || !finding.object.empty() || !finding.source)
      continue;
    return fail("a part of {} cannot be read, and its routes would be lost; mend it first",
                finding.source->name());
  }
  for (const manifest::Unread& unread : source.catalog->objects().unread) {
    if (!may_share_table(unread, *source.plan.controller)) continue;
    return fail("{} is not read ({}), and may guard a path; mend it, or leave it out",
                unread.name.empty() ? "a " + unread.noun : unread.name, unread.reason);
  }
  return {};
}

std::vector<std::string> unseen_inputs(const driver::Build& source) {
  const manifest::Manifests& objects = source.catalog->objects();
  std::vector<std::string> reasons;
  const auto add = [&](std::string_view name, std::string_view why) {
    reasons.push_back(
        fmt::format("{} is not read ({}), and may share or guard its paths", name, why));
  };
  for (const manifest::Unread& unread : objects.unread) {
    if (may_add_routes(unread, *source.plan.controller))
      add(unread.name.empty() && unread.source ? unread.source->name() : unread.name,
          unread.reason);
  }
  for (const manifest::Unrendered& file : objects.unrendered)
    add(file.source->name(), "not rendered");
  return reasons;
}

}  // namespace minke::convert

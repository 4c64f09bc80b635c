#include "compiler/convert/unseen.h"

#include <algorithm>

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

}  // namespace minke::convert

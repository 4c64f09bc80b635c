#include "compiler/compare/unread.h"

#include <fmt/core.h>

#include <set>

#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::compare {
namespace {

using manifest::Unread;

std::string file_of(const Unread& unread) { return unread.source ? unread.source->name() : ""; }

std::string subject_of(const Unread& unread) {
  return unread.name.empty() ? file_of(unread) : unread.name;
}

// Two folders may hold the same chart under different paths, so a failure goes by its hash alone.
std::pair<std::string, uint64_t> version_of(const Unread& unread) {
  return {unread.role == Unread::Role::kFailure ? "" : unread.name, unread.hash};
}

Json doubt_json(const Unread& unread) {
  const std::string place =
      unread.name.empty() ? "" : fmt::format(" ({}:{})", file_of(unread), unread.span.line);
  return {{"scope", "unread"},
          {"host", nullptr},
          {"reason", fmt::format("{}{} differs: {}{}", subject_of(unread), place, unread.reason,
                                 unread.detail.empty() ? "" : " (" + unread.detail + ")")},
          {"old_route", nullptr},
          {"new_route", nullptr},
          {"file", file_of(unread)},
          {"object", text_or_null(unread.name)}};
}

}  // namespace

void doubt_unread(std::span<const Unread> before, std::span<const Unread> after, Json& diff) {
  Json doubts = Json::array();
  std::set<std::string> told;
  for (const auto& [side, other] : {std::pair(after, before), std::pair(before, after)}) {
    std::set<std::string> names;
    std::set<std::pair<std::string, uint64_t>> versions;
    for (const Unread& unread : other) {
      names.insert(unread.name + unread.reason);
      versions.insert(version_of(unread));
    }
    for (const Unread& unread : side) {
      const bool matters = unread.role == Unread::Role::kSetting
                               ? names.contains(unread.name + unread.reason)
                               : unread.role != Unread::Role::kUnused;
      if (matters && !versions.contains(version_of(unread)) &&
          told.insert(subject_of(unread)).second)
        doubts.push_back(doubt_json(unread));
    }
  }
  Json& unproven = diff["unproven"];
  unproven.insert(unproven.begin(), doubts.begin(), doubts.end());
}

void doubt_unrendered(std::span<const manifest::Unrendered> before,
                      std::span<const manifest::Unrendered> after, Json& diff) {
  std::set<std::string> differing;
  for (const auto& [side, other] : {std::pair(before, after), std::pair(after, before)}) {
    std::set<std::string_view> texts;
    for (const manifest::Unrendered& file : other) texts.insert(file.source->text());
    for (const manifest::Unrendered& file : side) {
      if (!texts.contains(file.source->text())) differing.insert(file.source->name());
    }
  }
  for (const std::string& name : differing) {
    diff["unproven"].push_back({{"scope", "all-hosts"},
                                {"host", nullptr},
                                {"reason", name + " differs, and must be rendered to be compared"},
                                {"old_route", nullptr},
                                {"new_route", nullptr}});
  }
}

}  // namespace minke::compare

#include "cli/render/unread.h"

#include <algorithm>
#include <set>

#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"

namespace minke::cli {
namespace {

using manifest::Unread;

std::string file_of(const Unread& unread) { return unread.source ? unread.source->name() : ""; }

std::string subject_of(const Unread& unread) {
  return unread.name.empty() ? file_of(unread) : unread.name;
}

std::string count_of(size_t count, const std::string& noun) {
  if (count == 1 || !(noun.ends_with('s') || noun.ends_with("xy"))) return plural(count, noun);
  return fmt::format("{} {}es", count,
                     noun.ends_with('s') ? noun : noun.substr(0, noun.size() - 1) + "i");
}

}  // namespace

std::string UnreadList::Item::message() const {
  return fmt::format("{}: {}{}", unread.name.empty() ? unread.noun : unread.name, unread.reason,
                     unread.detail.empty() ? "" : " (" + unread.detail + ")");
}

void UnreadList::add(const manifest::Manifests& read, const std::string& environment) {
  for (const Unread& unread : read.unread) {
    if (unread.is_listed()) add(unread, environment);
  }
  for (const manifest::Unrendered& file : read.unrendered) {
    const bool is_template = file.tool == manifest::Unrendered::Tool::kHelm;
    add({.source = file.source,
         .span = file.span,
         .noun = is_template ? "template" : "patch file",
         .reason = "not rendered"},
        environment);
  }
}

void UnreadList::add(const Unread& unread, const std::string& environment) {
  const std::string key =
      fmt::format("{}:{} {} {}", file_of(unread), unread.span.line, unread.name, unread.reason);
  const auto [known, is_new] = indexes_.try_emplace(key, entries_.size());
  if (is_new) entries_.push_back({unread});
  std::vector<std::string>& environments = entries_[known->second].environments;
  if (!environment.empty() && std::ranges::count(environments, environment) == 0)
    environments.push_back(environment);
}

std::string UnreadList::summary() const {
  std::map<std::string, std::map<std::string, size_t>> counts;
  for (const Item& entry : entries_) ++counts[entry.unread.reason][entry.unread.noun];
  std::vector<std::string> groups;
  for (const auto& [reason, nouns] : counts) {
    std::vector<std::string> parts;
    for (const auto& [noun, count] : nouns) parts.push_back(count_of(count, noun));
    groups.push_back(fmt::format("{} ({})", join(parts, ", "), reason));
  }
  return groups.empty() ? "" : printable("not read: " + join(groups, ", "));
}

Json UnreadList::json() const {
  Json list = Json::array();
  for (const Item& entry : entries_) {
    list.push_back({{"file", file_of(entry.unread)},
                    {"line", std::max(entry.unread.span.line, 1U)},
                    {"object", text_or_null(entry.unread.name)},
                    {"reason", entry.message()}});
    if (entry.environments.empty()) continue;
    list.back()["environment"] = entry.environments[0];
    list.back()["environments"] = entry.environments;
  }
  return list;
}

void doubt_unread(std::span<const Unread> before, std::span<const Unread> after, Json& diff) {
  Json doubts = Json::array();
  std::set<std::string> told;
  for (const auto& [side, other] : {std::pair(after, before), std::pair(before, after)}) {
    std::set<std::string> names;
    std::set<std::pair<std::string, uint64_t>> versions;
    for (const Unread& unread : other) {
      names.insert(unread.name + unread.reason);
      // Two folders may hold the same chart under different paths.
      versions.emplace(unread.role == Unread::Role::kFailure ? "" : unread.name, unread.hash);
    }
    for (const Unread& unread : side) {
      const bool in_both = names.contains(unread.name + unread.reason);
      if (unread.role == Unread::Role::kUnused ||
          (unread.role == Unread::Role::kSetting && !in_both))
        continue;
      if (versions.contains(
              {unread.role == Unread::Role::kFailure ? "" : unread.name, unread.hash}))
        continue;
      if (!told.insert(subject_of(unread)).second) continue;
      const std::string place =
          unread.name.empty() ? "" : fmt::format(" ({}:{})", file_of(unread), unread.span.line);
      doubts.push_back(
          {{"scope", "unread"},
           {"host", nullptr},
           {"reason", fmt::format("{}{} differs: {}{}", subject_of(unread), place, unread.reason,
                                  unread.detail.empty() ? "" : " (" + unread.detail + ")")},
           {"old_route", nullptr},
           {"new_route", nullptr},
           {"file", file_of(unread)},
           {"object", text_or_null(unread.name)}});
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

}  // namespace minke::cli

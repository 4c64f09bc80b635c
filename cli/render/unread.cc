#include "cli/render/unread.h"

#include <algorithm>

#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"

namespace minke::cli {
namespace {

using manifest::Unread;

std::string file_of(const Unread& unread) { return unread.source ? unread.source->name() : ""; }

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

}  // namespace minke::cli

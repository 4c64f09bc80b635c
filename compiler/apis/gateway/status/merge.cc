#include "compiler/apis/gateway/status/merge.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "compiler/apis/gateway/implementations.h"
#include "compiler/apis/gateway/ownership.h"
#include "runtime/base/json.h"
#include "runtime/model/enums.h"

namespace minke::gateway {
namespace {

// Those that minke writes. One of them that it no longer wants is stale.
constexpr auto kOwnConditions =
    enum_names("Accepted", "Programmed", "ResolvedRefs", "Conflicted", "OverlappingTLSConfig",
               "InsecureFrontendValidationMode", "PartiallyInvalid");

// A list with an entry for each parent, from whichever controller has that parent.
struct SharedList {
  const char* name;
  const char* reference;
  size_t most;  // The API server refuses a longer one.
};
constexpr std::array kSharedLists = {SharedList{"parents", "parentRef", 32},
                                     SharedList{"ancestors", "ancestorRef", 16}};

// Null if there is none.
const Json& member_of(const Json& value, const char* key) {
  static const Json kNull;
  return value.contains(key) ? value[key] : kNull;
}

std::string text_of(const Json& value, const char* key, std::string_view otherwise = "") {
  const Json& member = member_of(value, key);
  return member.is_string() ? member.get<std::string>() : std::string(otherwise);
}

// Removes the first element that passes, and returns it. Null if none does.
Json take_first(Json& list, const std::function<bool(const Json&)>& passes) {
  for (size_t i = 0; i < list.size(); ++i) {
    if (!passes(list[i])) continue;
    Json taken = std::move(list[i]);
    list.erase(i);
    return taken;
  }
  return nullptr;
}

// `wanted` and `present` each have a member "conditions".
void merge_conditions(Json& wanted, const Json& present) {
  const std::string now = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  Json fresh = std::move(wanted["conditions"]);
  for (Json& condition : fresh) condition["lastTransitionTime"] = now;
  Json merged = Json::array();
  for (const Json& old : member_of(present, "conditions")) {
    const std::string type = text_of(old, "type");
    Json own = take_first(fresh, [&](const Json& one) { return text_of(one, "type") == type; });
    if (own.is_null()) {
      if (std::ranges::count(kOwnConditions, type) == 0) merged.push_back(old);
      continue;
    }
    if (text_of(own, "status") == text_of(old, "status"))
      own["lastTransitionTime"] = text_of(old, "lastTransitionTime", now);
    merged.push_back(std::move(own));
  }
  merged.insert(merged.end(), fresh.begin(), fresh.end());
  wanted["conditions"] = std::move(merged);
}

void merge_listeners(Json& wanted, Json present) {
  if (!present.is_array()) present = Json::array();
  for (Json& listener : wanted) {
    merge_conditions(listener, take_first(present, [&](const Json& old) {
                       return text_of(old, "name") == text_of(listener, "name");
                     }));
  }
}

Reference parent_in(const Json& entry, const SharedList& list, const Resource& object) {
  const Json& written = member_of(entry, list.reference);
  const Json& port = member_of(written, "port");
  return {.group = text_of(written, "group", kGroup),
          .kind = text_of(written, "kind", Gateway::kKind),
          .name_space = text_of(written, "namespace", object.name_space),
          .name = {text_of(written, "name")},
          .section = {text_of(written, "sectionName")},
          .port = {port.is_number_integer() ? port.get<int32_t>() : 0}};
}

bool is_same_parent(const Reference& one, const Reference& other) {
  return one.is(other.group, other.kind) && one.short_name() == other.short_name() &&
         one.section.value == other.section.value && one.port.value == other.port.value;
}

Json merge_entries(Json fresh, const Json& present, const SharedList& list, const Resource& object,
                   const std::function<bool(const Reference&)>& is_ours) {
  Json merged = Json::array();
  for (const Json& old : present) {
    const Reference parent = parent_in(old, list, object);
    if (!implementation_for(text_of(old, "controllerName"), "").is_own() || !is_ours(parent)) {
      merged.push_back(old);
      continue;
    }
    Json own = take_first(fresh, [&](const Json& one) {
      return is_same_parent(parent_in(one, list, object), parent);
    });
    if (own.is_null()) continue;
    merge_conditions(own, old);
    merged.push_back(std::move(own));
  }
  for (Json& own : fresh) {
    merge_conditions(own, nullptr);
    if (merged.size() < list.most) merged.push_back(std::move(own));
  }
  return merged;
}

}  // namespace

Json merge_status(const Resource& object, const routes::Catalog& catalog,
                  const routes::Selection& selection, Json fields, const Json& present) {
  if (fields.contains("conditions")) merge_conditions(fields, present);
  if (fields.contains("listeners"))
    merge_listeners(fields["listeners"], member_of(present, "listeners"));
  if (object.kind == Gateway::kKind && !fields.contains("addresses")) fields["addresses"] = nullptr;
  const auto is_ours = [&](const Reference& parent) {
    return answers_for(parent, catalog, selection);
  };
  for (const SharedList& list : kSharedLists) {
    if (!fields.contains(list.name)) continue;
    const Json& old = member_of(present, list.name);
    fields[list.name] = merge_entries(fields[list.name], old, list, object, is_ours);
    if (old.is_null() && fields[list.name].empty()) fields.erase(list.name);
  }
  return fields;
}

}  // namespace minke::gateway

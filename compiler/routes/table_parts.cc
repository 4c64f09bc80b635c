#include "compiler/routes/table_parts.h"

namespace minke::routes {

uint32_t TableParts::add_origin(const Declaration& declaration) {
  const manifest::Object& object = *declaration.object;
  table_.origins.push_back({object.kind, object.name_space, object.name.value,
                            object.source->name(), object.span.line, declaration.priority});
  return table_.origins.size() - 1;
}

ActionId TableParts::plain_forward(BackendId backend) {
  const auto [entry, is_new] = plain_forwards_.try_emplace(backend);
  if (is_new) entry->second = table_.add(forward_to(backend));
  return entry->second;
}

Branch TableParts::https_only() {
  if (!upgrade_required_) upgrade_required_ = table_.add(upgrade_required());
  return for_plain_http(*upgrade_required_);
}

TableParts::Resolved TableParts::backend(const BackendRef& ref) {
  const auto [known, is_new] = backends_by_ref_.try_emplace(ref.key());
  if (!is_new) return known->second;

  // A port by name and the same port by number are one backend.
  Resolution found = resolve(ref, catalog_, options_);
  auto [entry, added] = backends_by_id_.try_emplace(found.backend.id(), table_.backends.size());
  if (added || table_.backends[entry->second] != found.backend) {
    entry->second = table_.backends.size();
    table_.backends.push_back(std::move(found.backend));
  }
  return known->second = {entry->second, found.problem};
}

void TableParts::finish() {
  for (auto& [key, routes] : sets_) {
    if (!routes.empty()) table_.sets.push_back({key.second, key.first, std::move(routes)});
  }
  sets_.clear();
}

Place place_of(Span span) { return {span.line, span.column, span.length}; }

}  // namespace minke::routes

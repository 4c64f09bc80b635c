#include "compiler/apis/gateway/foreign_filters.h"

namespace minke::gateway {
namespace {

const Filter* first_foreign(const std::vector<Filter>& filters) {
  for (const Filter& filter : filters) {
    if (std::holds_alternative<ForeignFilter>(filter.does)) return &filter;
  }
  return nullptr;
}

}  // namespace

const Filter* foreign_filter(const RouteRule& rule) {
  const Filter* found = first_foreign(rule.filters);
  for (const WeightedBackend& backend : rule.backends) {
    if (found == nullptr) found = first_foreign(backend.filters);
  }
  return found;
}

std::string name_of_foreign(const Filter& filter) {
  const std::string& text = std::get<ForeignFilter>(filter.does).text;
  return text.empty() ? "outside the standard channel" : text;
}

}  // namespace minke::gateway

#include "runtime/proxy/filters/filter.h"

namespace minke::proxy {

Filters filters_for(const LiveRoute& route, const Incoming& request) {
  Filters filters;
  if (!route.filters) return filters;
  const FilterSettings& settings = *route.filters;
  if (!settings.request.edits().empty() || !settings.response.edits().empty())
    filters.push_back(header_filter(settings));
  if (settings.cors) filters.push_back(cors_filter(*settings.cors, request));
  return filters;
}

}  // namespace minke::proxy

#include "compiler/link/draft.h"

#include "compiler/link/string_pool.h"

namespace minke::link {

Addresses addresses_of(const Table& table) {
  Addresses addresses;
  addresses.reserve(table.backends.size());
  for (const Backend& backend : table.backends) addresses.push_back(backend.endpoints);
  return addresses;
}

Result<std::string> Draft::finish(const Addresses& addresses) const {
  StringPool pool(strings);
  std::vector<format::Backend> records = backends;
  std::vector<format::Endpoint> endpoints;
  for (size_t i = 0; i < records.size(); ++i) {
    records[i].endpoints = {static_cast<uint32_t>(endpoints.size()),
                            static_cast<uint32_t>(addresses[i].size())};
    for (const HostPort& address : addresses[i])
      endpoints.push_back({pool.intern(address.host), address.port});
  }
  const Section first[] = {{format::SectionKind::kStrings, std::move(pool).take()},
                           {format::SectionKind::kBackends, bytes_of(records)},
                           {format::SectionKind::kEndpoints, bytes_of(endpoints)}};
  std::vector<const Section*> all;
  for (const Section& section : first) all.push_back(&section);
  for (const Section& section : sections) all.push_back(&section);
  return lay_out(all);
}

}  // namespace minke::link

#include "runtime/model/host_index.h"

#include "runtime/model/host.h"

namespace minke {

HostIndex::HostIndex(const Table& table)
    : table_(table), listeners_(table.listeners, table.streams) {
  for (const Set& set : table.sets)
    sets_.emplace(std::tuple(set.listener, set.kind, host_key(set.host)), &set);
}

Reception HostIndex::receive(uint16_t port, bool https, std::string_view host,
                             std::string_view server_name) const {
  Reception reception = listeners_.receive(port, https, host, server_name);
  if (reception.listener != nullptr && reception.stream == nullptr)
    reception.choice =
        table_.semantics->choose_sets(*this, listeners_.number_of(*reception.listener), host);
  return reception;
}

const Set* HostIndex::find_set(uint32_t listener, HostKind kind, std::string_view key) const {
  const auto found = sets_.find({listener, kind, key});
  return found != sets_.end() ? found->second : nullptr;
}

}  // namespace minke

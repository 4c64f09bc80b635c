#include "runtime/model/semantics.h"

#include "runtime/model/host.h"
#include "runtime/model/host_index.h"
#include "runtime/model/request_path.h"

namespace minke {

Result<ReadTarget> read_target(std::string_view target) {
  RequestPath path;
  if (const PathFault fault = path.assign(target); fault != PathFault::kNone)
    return fail("{}", describe(fault));
  return ReadTarget{std::string(path.normal()), std::string(path.spelt()),
                    std::string(path.query())};
}

HostChoice widening_sets(const HostIndex& index, uint32_t listener, std::string_view host) {
  HostChoice choice;
  const auto add = [&](HostKind kind, std::string_view key) {
    if (const Set* set = index.find_set(listener, kind, key)) choice.sets.push_back(set);
    return false;
  };
  try_host_patterns(host, /*wide_wildcards=*/true, add);
  add(HostKind::kAny, "");
  return choice;
}

std::string spell_path(bool decodes_every_escape, std::string_view normal) {
  if (!decodes_every_escape) return encode_path(normal);
  std::string spelt;
  for (const char& c : normal) spelt += c == '%' ? "%25" : encode_path({&c, 1});
  return spelt;
}

}  // namespace minke

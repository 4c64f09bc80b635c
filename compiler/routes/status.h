// What an object's status should be. `minke status` prints it, and `minke sync` writes it.
#pragma once

#include <functional>

#include "compiler/routes/build_table.h"
#include "compiler/routes/selection.h"
#include "runtime/base/json_fwd.h"

namespace minke::routes {

// Each is an IP address or a name, perhaps with a port. With none, no address is minke's to set.
using Addresses = std::span<const std::string>;

struct ObjectStatus {
  // For a kind whose status has updatedAt.
  struct Stamp {
    uint64_t compiled = 0;  // A hash of the compiled result, without pods' addresses.
    int64_t created_at = 0;
  };

  const manifest::Object* object = nullptr;
  std::string problem;  // Why it is not served. Empty if it is.

  // The members of `status` that minke owns, but for updatedAt. One that should be absent is null.
  std::function<Json(Addresses)> fields;
  std::optional<Stamp> stamp;

  // Set if other controllers write to the same members. It gives the members to store: `fields`,
  // with what must stay of the status that is `present`.
  std::function<Json(Json fields, const Json& present)> merge;

  // The gateway does not answer for the object, and only takes back what it once wrote to it.
  bool is_withdrawn = false;

  // For the table that `minke status` prints.
  std::string_view when_served = "Served", when_not = "Closed";
  std::string detail;  // Empty: the addresses.
};

// A table, and what it was built from.
struct StatusContext {
  const Catalog& catalog;
  const std::vector<const Declaration*>& selected;  // The table's origins, in order.
  const Closures& closures;
  const Table& table;
  const Selection& selection;
  const TableOptions& options;
  bool is_written = true;       // Otherwise it is only shown, and may be another controller's.
  bool awaits_address = false;  // With none, the gateway's load balancer is yet to get one.
};

// One for each selected object of this kind, with the problem that the table shows, if any.
void add_selected(const StatusContext& context, std::string_view kind,
                  const std::function<void(uint32_t origin, ObjectStatus&)>& complete,
                  std::vector<ObjectStatus>& statuses);

// A status.loadBalancer. It is sorted, so that every replica writes the same list.
Json load_balancer(Addresses addresses);

}  // namespace minke::routes

#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/json_fwd.h"
#include "runtime/base/result.h"
#include "runtime/observe/metrics/recent.h"

namespace minke::admin {

// The parameters of a request's target, as a form encodes them.
class Query {
 public:
  explicit Query(std::string_view target);

  // `otherwise` stands for one that is absent or empty.
  std::string text(const std::string& name, std::string_view otherwise = "") const;
  Result<size_t> number(const std::string& name, size_t otherwise, size_t most) const;

 private:
  std::map<std::string, std::string> values_;
};

// Which part of a list is wanted: ?q=WORDS&sort=ORDER&offset=N&limit=N
struct Listing {
  enum class Sort : uint8_t { kTable, kRequests, kErrors, kTotalErrors };

  static constexpr size_t kDefaultLimit = 1000;
  static constexpr size_t kMaxLimit = 10'000;

  static Result<Listing> from(const Query& query);

  std::vector<std::string> words;
  Sort sort = Sort::kTable;
  size_t offset = 0;
  size_t limit = kDefaultLimit;
};

// How a search found an item. The best comes first.
enum class Relevance : uint8_t {
  kServes,    // It serves a host or URL that was searched for.
  kFallback,  // It would, but for those that come before it.
  kText,
};

// An item of a list, by its place in the table.
struct Tally {
  size_t index = 0;
  uint64_t requests = 0;
  uint64_t errors = 0;
  observe::Recent recent;  // Of errors.
  Relevance relevance = Relevance::kText;

  void operator+=(const Tally& other);
};

// Adds "match", "error_rate" and "last_error" to an item's row.
void add_standing(const Tally& tally, Json& row);

// Sorts the items, and returns the wanted ones.
std::span<const Tally> wanted_part(const Listing& listing, std::vector<Tally>& items);

}  // namespace minke::admin

#include "runtime/admin/query.h"

#include <algorithm>

#include "runtime/base/json.h"
#include "runtime/base/percent.h"
#include "runtime/base/text.h"
#include "runtime/observe/output/wall_time.h"

namespace minke::admin {

Query::Query(std::string_view target) {
  if (!target.contains('?')) return;
  std::string query(target.substr(target.find('?') + 1));
  std::ranges::replace(query, '+', ' ');
  for (const std::string_view pair : split(query, '&')) {
    const size_t equals = pair.find('=');
    if (equals != std::string_view::npos)
      values_.emplace(pair.substr(0, equals), percent_decode(pair.substr(equals + 1)));
  }
}

std::string Query::text(const std::string& name, std::string_view otherwise) const {
  const auto found = values_.find(name);
  return found == values_.end() || found->second.empty() ? std::string(otherwise) : found->second;
}

Result<size_t> Query::number(const std::string& name, size_t otherwise, size_t most) const {
  const std::string given = text(name);
  if (given.empty()) return otherwise;
  if (const auto value = parse_integer<size_t>(given); value && *value <= most) return *value;
  return fail("{} takes a number from 0 to {}, not \"{}\"", name, most, given);
}

Result<Listing> Listing::from(const Query& query) {
  constexpr size_t kMaxWords = 16;
  Listing listing;
  const std::string search = query.text("q");
  for (const std::string_view word : split(search, ' ')) {
    if (!word.empty()) listing.words.emplace_back(word);
  }
  if (listing.words.size() > kMaxWords) return fail("q takes up to {} words", kMaxWords);
  const std::string sort = query.text("sort", "table");
  listing.sort = sort == "requests"       ? Sort::kRequests
                 : sort == "errors"       ? Sort::kErrors
                 : sort == "total_errors" ? Sort::kTotalErrors
                                          : Sort::kTable;
  if (listing.sort == Sort::kTable && sort != "table")
    return fail("sort takes table, requests, errors or total_errors, not \"{}\"", sort);
  const auto offset = query.number("offset", 0, UINT32_MAX);
  const auto limit = query.number("limit", kDefaultLimit, kMaxLimit);
  if (!offset || !limit) return fail(offset ? limit : offset);
  listing.offset = *offset;
  listing.limit = *limit;
  return listing;
}

void Tally::operator+=(const Tally& other) {
  requests += other.requests;
  errors += other.errors;
  recent += other.recent;
}

void add_standing(const Tally& tally, Json& row) {
  const auto [per_second, last] = tally.recent;
  row["match"] = tally.relevance == Relevance::kServes     ? "serves"
                 : tally.relevance == Relevance::kFallback ? "fallback"
                                                           : "text";
  row["error_rate"] = std::round(per_second * 1000) / 1000;
  row["last_error"] =
      last == net::Time() ? Json() : Json(observe::time_text(observe::WallClock().at(last)));
}

std::span<const Tally> wanted_part(const Listing& listing, std::vector<Tally>& items) {
  using enum Listing::Sort;
  std::ranges::stable_sort(items, [&](const Tally& a, const Tally& b) {
    if (a.relevance != b.relevance) return a.relevance < b.relevance;
    if (listing.sort == kRequests) return a.requests > b.requests;
    if (listing.sort == kErrors) return a.recent > b.recent;
    return listing.sort == kTotalErrors && a.errors > b.errors;
  });
  const auto rest = std::span(items).subspan(std::min(listing.offset, items.size()));
  return rest.first(std::min(listing.limit, rest.size()));
}

}  // namespace minke::admin

#include "runtime/admin/query.h"

#include <algorithm>

#include "runtime/base/percent.h"
#include "runtime/base/text.h"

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
  const std::string search = to_lower(query.text("q"));
  for (const std::string_view word : split(search, ' ')) {
    if (!word.empty()) listing.words.emplace_back(word);
  }
  if (listing.words.size() > kMaxWords) return fail("q takes up to {} words", kMaxWords);
  const std::string sort = query.text("sort", "table");
  listing.sort = sort == "requests" ? Sort::kRequests
                 : sort == "errors" ? Sort::kErrors
                                    : Sort::kTable;
  if (listing.sort == Sort::kTable && sort != "table")
    return fail("sort takes table, requests or errors, not \"{}\"", sort);
  const auto offset = query.number("offset", 0, UINT32_MAX);
  const auto limit = query.number("limit", kDefaultLimit, kMaxLimit);
  if (!offset || !limit) return fail(offset ? limit : offset);
  listing.offset = *offset;
  listing.limit = *limit;
  return listing;
}

bool Listing::takes(std::string_view text) const {
  return std::ranges::all_of(words, [&](const std::string& word) { return text.contains(word); });
}

std::span<const Tally> wanted_part(const Listing& listing, std::vector<Tally>& items) {
  if (listing.sort != Listing::Sort::kTable) {
    const auto key = listing.sort == Listing::Sort::kRequests ? &Tally::requests : &Tally::errors;
    std::ranges::stable_sort(items, std::greater(), key);
  }
  const auto rest = std::span(items).subspan(std::min(listing.offset, items.size()));
  return rest.first(std::min(listing.limit, rest.size()));
}

}  // namespace minke::admin

#include <algorithm>

#include "runtime/admin/debug.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"

namespace minke::admin {
namespace {

// How much of two paths is alike at their starts and ends, from 0 to 1. So one slip, wherever it
// is, costs little.
double likeness(std::string_view a, std::string_view b) {
  const size_t shorter = std::min(a.size(), b.size());
  size_t start = 0;
  while (start < shorter && a[start] == b[start]) ++start;
  size_t end = 0;
  while (start + end < shorter && a[a.size() - 1 - end] == b[b.size() - 1 - end]) ++end;
  return static_cast<double>(2 * (start + end)) / static_cast<double>(a.size() + b.size() + 1);
}

// The winner, then the routes that match the path, then the others by how nearly they do.
void put_nearest_first(Explanation& explanation) {
  const std::string path = to_lower(explanation.matched_path);
  std::vector<std::pair<double, Candidate>> ranked;
  for (Candidate& candidate : explanation.candidates) {
    const double nearness = candidate.verdict == Verdict::kWins ? 3
                            : candidate.verdict != Verdict::kOtherPath
                                ? 2
                                : likeness(to_lower(candidate.route().path), path);
    ranked.emplace_back(nearness, std::move(candidate));
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Candidate>::first);
  for (size_t i = 0; i < ranked.size(); ++i)
    explanation.candidates[i] = std::move(ranked[i].second);
}

}  // namespace

Result<Json> debug_explain(const DebugTable& debug, const Query& query) {
  if (query.text("url").empty())
    return fail("name a request, as in /debug/explain?url=https://shop.example.com/cart");
  auto request = request_for(query.text("url"), query.text("method", "GET"));
  if (!request) return fail(request);
  const std::string headers = query.text("headers");
  for (const std::string_view line : split(headers, '\n')) {
    if (trim(line).empty()) continue;
    if (const auto added = request->add_header(trim(line)); !added) return fail(added);
  }
  const auto limit = query.number("limit", UINT32_MAX, UINT32_MAX);
  if (!limit) return fail(limit);
  const std::string sort = query.text("sort", "table");
  if (sort != "table" && sort != "nearest")
    return fail("sort takes table or nearest, not \"{}\"", sort);

  Explanation explanation = debug.explainer.explain(*request);
  if (sort == "nearest") put_nearest_first(explanation);
  std::map<Verdict, size_t> seen;
  const size_t omitted = std::erase_if(explanation.candidates, [&](const Candidate& candidate) {
    return candidate.verdict != Verdict::kWins && ++seen[candidate.verdict] > *limit;
  });
  Json json = explanation_json(debug.table, *request, explanation);
  json["candidates_omitted"] = omitted;
  json["artifact"] = debug.hash;
  return json;
}

}  // namespace minke::admin

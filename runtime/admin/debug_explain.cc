#include "runtime/admin/debug.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::admin {

Result<Json> debug_explain(const DebugTable& debug, const Query& query) {
  if (query.text("url").empty())
    return fail("name a request, as in /debug/explain?url=https://shop.example.com/cart");
  const auto request = request_for(query.text("url"), query.text("method", "GET"));
  if (!request) return fail(request);
  const auto limit = query.number("limit", UINT32_MAX, UINT32_MAX);
  if (!limit) return fail(limit);

  Explanation explanation = debug.explainer.explain(*request);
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

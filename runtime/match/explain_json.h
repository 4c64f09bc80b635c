// The JSON that commands print and that the gateway's debug endpoints serve. Keys never change.
#pragma once

#include "runtime/base/json_fwd.h"
#include "runtime/match/explain.h"

namespace minke {

Json text_or_null(const std::string& text);

// {"method", "url"}
Json request_json(const Request& request);

// {"object", "path", "file", "line", ...}
Json route_json(const Table& table, const Route& route);

// {"namespace", "name", "port", ...}
Json backend_json(const Backend& backend);

Json canary_json(const Table& table, const Canary& canary);

Json stream_json(const Table& table, const Stream& stream);

// {"route", "backend", "upstream", "status", ...}
Json outcome_json(const Table& table, const Outcome& outcome);

// The outcome, with "request" and "candidates".
Json explanation_json(const Table& table, const Request& request, const Explanation& explanation);

}  // namespace minke

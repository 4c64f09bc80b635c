// The JSON that commands print and that the gateway's debug endpoints serve. Keys never change.
#pragma once

#include "runtime/base/json_fwd.h"
#include "runtime/model/explain.h"

namespace minke {

Json text_or_null(const std::string& text);

// {"method", "url"}, and "headers" if it has any.
Json request_json(const Request& request);

// {"object", "path", "file", "line", ...}
Json route_json(const Table& table, const Route& route);

// {"namespace", "name", "port", ...}
Json backend_json(const Backend& backend);

// {"name", "port", "protocol", ...}
Json listener_json(const Table& table, const Listener& listener);

// {"object", "file", "line", "reason"}
Json absentee_json(const Table& table, const Absentee& absentee);

// What the route does, as `routes` lists it: {"backend", "status", "reason", ...}
Json action_json(const Table& table, const Route& route);

Json stream_json(const Table& table, const Stream& stream);

// {"route", "backend", "upstream", "status", ...}
Json outcome_json(const Table& table, const Outcome& outcome);

// The outcome, with "request" and "candidates".
Json explanation_json(const Table& table, const Request& request, const Explanation& explanation);

}  // namespace minke

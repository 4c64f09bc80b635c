// A route test: a request, and what a team expects to become of it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/diag/source.h"
#include "runtime/model/explain.h"

namespace minke::cases {

// What a case can ask about an outcome.
enum class Aspect {
  kBackend,
  kStatus,
  kUpstreamHost,
  kUpstreamPath,
  kUpstreamQuery,
  kObject,
  kPath,
  kLocation,
  kCanary,
  kUpstreamHeader,
  kResponseHeader,
  kShare,
};

struct Expectation {
  Aspect aspect = Aspect::kBackend;
  std::string value;  // Empty for a header that must be absent. A share's is its weight.
  std::string name;   // Of the header, or of the share's backend or status.
};

struct Case {
  std::string name;
  Request request;
  std::vector<Expectation> expectations;  // Never empty.
  Span span;
};

struct Mismatch {
  std::string key;  // Its place under `expect`, such as "upstream.path".
  std::string expected;
  std::string actual;
};

// The backend that may take the request from the main one, or null.
const Backend* canary_of(const Table& table, const Outcome& outcome);

// The weights of an outcome's shares, by their backends' ids or else by their statuses.
std::map<std::string, uint64_t> weights_of(const Outcome& outcome);

// Empty if the case passes. One that expects a backend and no status expects to be proxied.
std::vector<Mismatch> check(const Case& test, const Table& table, const Outcome& outcome);

// The same for what a client sees of a real gateway's answer.
std::vector<Mismatch> check_answer(const Case& test, int status, const Headers& headers);

}  // namespace minke::cases

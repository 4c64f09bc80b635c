#include "runtime/observe/trace/encodings.h"

#include <catch2/catch.hpp>

namespace minke::observe {
namespace {

using namespace std::string_view_literals;

TEST_CASE("rejected spans are read from a collector's answer, whatever else it holds") {
  CHECK(rejected_in_otlp_json(R"({"partialSuccess":{"rejectedSpans":"3"}})") == 3);
  CHECK(rejected_in_otlp_json(R"({"partialSuccess":{"rejectedSpans":4}})") == 4);
  for (const char* other : {"", "{}", "[1]", "<html>", R"({"partialSuccess":7})",
                            R"({"partialSuccess":{"rejectedSpans":-1}})"}) {
    CHECK(rejected_in_otlp_json(other) == 0);
  }
  CHECK(rejected_in_otlp_json(std::string(100'000, '[') + std::string(100'000, ']')) == 0);

  // An unknown number, then partial_success with its error_message first.
  constexpr std::string_view kAnswer = "\x10\x81\x01\x0a\x07\x12\x02no\x08\xac\x02"sv;
  CHECK(rejected_in_otlp_protobuf(kAnswer) == 300);
  for (size_t size = 0; size < kAnswer.size(); ++size)
    CHECK(rejected_in_otlp_protobuf(kAnswer.substr(0, size)) == 0);
}

}  // namespace
}  // namespace minke::observe

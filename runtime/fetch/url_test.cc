#include "runtime/fetch/url.h"

#include <catch2/catch.hpp>

namespace minke::fetch {
namespace {

TEST_CASE("a URL gets the default scheme, port and path") {
  CHECK(parse_url("collector")->shown() == "http://collector:80/");
  CHECK(parse_url("localhost:4318")->shown() == "http://localhost:4318/");
  CHECK(parse_url("HTTPS://[::1]/a/b#c")->shown() == "https://[::1]:443/a/b");
}

TEST_CASE("a query is kept for the request, and out of messages") {
  const Url url = parse_url("http://a/base/?key=secret")->beneath("/v1/traces");
  CHECK(url.shown() == "http://a:80/base/v1/traces");
  CHECK(url.query == "?key=secret");
}

TEST_CASE("a URL that cannot be sent is refused, without its password") {
  for (const char* text : {"", "http://", "grpc://a", "a:99999", "http://a/b c",
                           "http://a/\r\nX: y", "http://me:secret@a/"}) {
    const auto url = parse_url(text);
    REQUIRE(!url);
    CHECK(!url.error().contains("secret"));
  }
}

}  // namespace
}  // namespace minke::fetch

#include "runtime/base/text.h"

#include <array>
#include <catch2/catch.hpp>

#include "runtime/base/host_port.h"

namespace minke {
namespace {

TEST_CASE("printable keeps text and shows what would disturb a terminal") {
  CHECK(printable("/café/日本/🐋") == "/café/日本/🐋");
  CHECK(printable("a\nb\x1b[2J\x7f") == "a\\nb\\x1b[2J\\x7f");
  CHECK(printable("\xc2\x9b") == "\\u009b");
  CHECK(printable(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
  CHECK(printable("\xff\xc3") == "\\xff\\xc3");
  CHECK(printable("\xc0\xaf\xed\xa0\x80") == "\\xc0\\xaf\\xed\\xa0\\x80");
}

TEST_CASE("closest finds a misspelling, and nothing for another word") {
  constexpr std::array<std::string_view, 3> kWords = {"compile", "lint", "pathType"};
  CHECK(closest("compiel", kWords) == "compile");
  CHECK(closest("lnit", kWords) == "lint");
  CHECK(closest("PATHTYPE", kWords) == "pathType");
  CHECK_FALSE(closest("serve", kWords));
}

TEST_CASE("parse_integer takes the whole text or nothing") {
  CHECK(parse_integer<int>("-12") == -12);
  CHECK_FALSE(parse_integer<int>("12 "));
  CHECK_FALSE(parse_integer<int>(""));
  CHECK_FALSE(parse_integer<uint16_t>("65536"));
}

TEST_CASE("addresses are read in each of their spellings") {
  CHECK(parse_host_port("web:80") == HostPort{"web", 80});
  CHECK(parse_host_port("[::1]:8080") == HostPort{"::1", 8080});
  CHECK(parse_host_port(":80") == HostPort{"", 80});
  CHECK(parse_host_port("2001:db8::1", 443) == HostPort{"2001:db8::1", 443});
  CHECK(parse_host_port("[::1]", 443) == HostPort{"::1", 443});
  CHECK(to_string({"::1", 80}) == "[::1]:80");
  for (const char* bad : {"web", "web:", "web:65536", "::1", "http://web:80", "a b:80"}) {
    CHECK_FALSE(parse_host_port(bad));
  }
}

}  // namespace
}  // namespace minke

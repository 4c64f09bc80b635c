#include "runtime/model/request_path.h"

#include <catch2/catch.hpp>
#include <random>

#include "runtime/model/host.h"
#include "runtime/model/request.h"

namespace minke {
namespace {

// "NORMAL FORWARDED"
std::string both_forms(std::string_view target) {
  RequestPath path;
  REQUIRE(path.assign(target) == PathFault::kNone);
  REQUIRE(*(path.normal().data() + path.normal().size()) == '\0');
  return std::string(path.normal()) + " " + std::string(path.spelt()) + std::string(path.query());
}

std::string stripped(std::string_view target, size_t strip, std::string_view prefix = "") {
  RequestPath path;
  REQUIRE(path.assign(target) == PathFault::kNone);
  std::string upstream;
  return replace_prefix(path.normal(), path.spelt(), strip, prefix, upstream) ? upstream : "400";
}

TEST_CASE("a path is matched decoded, and forwarded as it came") {
  CHECK(both_forms("/") == "/ /");
  CHECK(both_forms("/a/b?x=/../%zz") == "/a/b /a/b?x=/../%zz");
  CHECK(both_forms("/%61pi/caf%C3%a9") == "/api/café /%61pi/caf%C3%a9");
  CHECK(both_forms("/a%2fb%25%32F") == "/a%2Fb%252F /a%2fb%25%32F");
  CHECK(both_forms("//a///b//") == "/a/b/ //a///b//");
  CHECK(both_forms("/.well-known/a..b/.../..c?") ==
        "/.well-known/a..b/.../..c /.well-known/a..b/.../..c?");
}

TEST_CASE("dot segments are resolved in what is forwarded too") {
  CHECK(both_forms("/a/../b?q") == "/b /b?q");
  CHECK(both_forms("/%61//x/%2e%2E/./%62") == "/a/b /%61/%62");
  CHECK(both_forms("/a//../b") == "/b /b");
  CHECK(both_forms("/a/b/..") == "/a/ /a/");
  CHECK(both_forms("/a/.") == "/a/ /a/");
  CHECK(both_forms("/../../a") == "/a /a");
  CHECK(both_forms("/..") == "/ /");
}

TEST_CASE("a target that backends would read in different ways is refused") {
  RequestPath path;
  for (const char* target : {"/%", "/a%2", "/%zz", "/%2/x"})
    CHECK(path.assign(target) == PathFault::kBrokenEscape);
  CHECK(path.assign("/a%00") == PathFault::kNul);
  CHECK(path.assign(std::string_view("/a\0b", 4)) == PathFault::kNul);
  CHECK(path.assign("/a#b") == PathFault::kFragment);
  CHECK(path.assign("/a?b#c") == PathFault::kFragment);
  CHECK(path.assign("a") == PathFault::kNotAbsolute);
  for (const char* target : {"/a/..%2fb", "/a%2F../b", "/a%2f..%2f", "/a/..;/b", "/a/..\\b",
                             "/a%5c%2e.", "/a/.%2e%5Cb", "/a;../b", "/a/..;x/../b"}) {
    INFO(target);
    CHECK(path.assign(target) == PathFault::kHiddenDots);
  }
  for (const char* target : {"/a..;b", "/a%2F..b", "/..%252F", "/a;b/c\\d"})
    CHECK(path.assign(target) == PathFault::kNone);
}

TEST_CASE("stripping counts in the normal path and cuts the spelt one") {
  CHECK(stripped("/%66oo/b%61r", 4) == "/b%61r");
  CHECK(stripped("//foo/bar", 4, "/v1") == "/v1/bar");
  CHECK(stripped("/foobar", 4, "/v1/") == "/v1/bar");
  CHECK(stripped("/a%2fb/c", 6) == "/c");
  CHECK(stripped("/foo", 4, "/v1/") == "/v1");
  CHECK(stripped("/foo/", 4, "/v1") == "/v1/");
  for (const char* target : {"/foo../x", "/foo..", "/foo%2e%2e/x", "/foo..;/x", "/foo..%2Fx"}) {
    CHECK(stripped(target, 4, "/v1") == "400");
  }
  CHECK(stripped("/foo..x", 4) == "/..x");
}

TEST_CASE("what is forwarded matches as the request did") {
  constexpr std::array kPieces = {"/",   "/",   ".", "..", "a",   "%2e", "%2F",
                                  "%25", "%41", ";", "\\", "%3F", "\xff"};
  std::mt19937 random(7);
  RequestPath path;
  RequestPath again;
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string target = "/";
    for (size_t n = random() % 9; n > 0; --n) target += kPieces[random() % kPieces.size()];
    if (path.assign(target) != PathFault::kNone) continue;
    ++accepted;
    for (const std::string& other : {std::string(path.spelt()), encode_path(path.normal())}) {
      if (again.assign(other) != PathFault::kNone || again.normal() != path.normal() ||
          again.spelt() != other) {
        FAIL(target << " and " << other << " differ");
      }
    }
  }
  CHECK(accepted > 10000);
}

TEST_CASE("a rule's path is decoded as a request's is") {
  CHECK(decode_rule_path("/caf%C3%A9/%2f") == "/café/%2F");
  CHECK(decode_rule_path("/100%") == "/100%25");
}

TEST_CASE("a host's case, port and trailing dot do not count") {
  std::string scratch;
  CHECK(normalize_host("Shop.Example.COM.:8080", scratch) == "shop.example.com");
  CHECK(normalize_host("a.com..", scratch) == "a.com.");
  CHECK(normalize_host("[::1]:80", scratch) == "[::1]");
  CHECK(normalize_host("[::1]", scratch) == "[::1]");
  CHECK(normalize_host("a.com:", scratch) == "a.com");
  for (const char* bad : {"a.com:x", "a b", "a/b", "u@a.com", "a.com,b.com", "::1", "[x]"}) {
    CHECK_FALSE(normalize_host(bad, scratch));
  }
}

TEST_CASE("a URL becomes the request that a client would send") {
  CHECK(request_for("HTTPS://u:p@a.com:8443/x y?q#part")->url() == "https://a.com:8443/x%20y?q");
  CHECK(request_for("a.com?to=http://b")->url() == "http://a.com/?to=http://b");
  CHECK_FALSE(request_for("/only/a/path"));
  CHECK_FALSE(request_for("ftp://a.com/"));
  CHECK_FALSE(request_for("a.com", "GE T"));
}

}  // namespace
}  // namespace minke

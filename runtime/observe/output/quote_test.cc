#include "runtime/observe/output/quote.h"

#include <catch2/catch.hpp>

#include "runtime/observe/output/json_writer.h"

namespace minke::observe {
namespace {

TEST_CASE("a byte that is not plain is found at any place, among any others") {
  size_t wrong = 0;
  for (const char other : {' ', '!', '#', ']', '~'}) {
    for (const size_t size : {1, 7, 8, 9, 16, 17}) {
      for (size_t at = 0; at < size; ++at) {
        for (int byte = 0; byte < 256; ++byte) {
          std::string text(size, other);
          text[at] = static_cast<char>(byte);
          const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
          wrong += is_plain(text) != plain ? 1 : 0;
        }
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("JSON has its commas, its escapes and its shortest decimals") {
  net::Buffer out;
  JsonWriter json(out);
  json.object("", [&] {
    json.array("numbers", [&] {
      for (const uint64_t count : {0, 1, 50, 999, 1000, 12'340}) json.thousandths("", count);
    });
    json.text_under("a\"key", "a\\b\n");
    json.object("none", [] {});
  });
  CHECK(out.view() == R"({"numbers":[0,0.001,0.05,0.999,1,12.34],"a\"key":"a\\b\\n","none":{}})");
}

}  // namespace
}  // namespace minke::observe

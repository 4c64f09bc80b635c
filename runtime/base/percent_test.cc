#include "runtime/base/percent.h"

#include <catch2/catch.hpp>

namespace minke {
namespace {

TEST_CASE("every byte survives percent-encoding") {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  CHECK(percent_encode(bytes).find_first_of("&=+ #/") == std::string::npos);
  CHECK(percent_decode(percent_encode(bytes)) == bytes);
  CHECK(percent_decode("100%%2f%zz%4") == "100%/%zz%4");
}

}  // namespace
}  // namespace minke

#include <cstdint>

#include "fuzz/harness/target.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  minke::fuzz::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}

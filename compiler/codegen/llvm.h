// LLVM's library is opened on first use, through the C interface. Loading it takes longer than all
// of `minke explain`, and a build that finds its code cached never needs it.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"
#include "runtime/model/target.h"

namespace minke::codegen {

// Loads the library, or says how to get it.
Result<> load_llvm();

// Compiles a module in LLVM's text form to an ELF object. Safe to call from many threads.
Result<std::string> compile_ir(const std::string& ir, Target target);

// Names all that the object depends on besides the IR. Does not load LLVM.
std::string compiler_identity(Target target);

}  // namespace minke::codegen

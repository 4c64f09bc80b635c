#include "compiler/codegen/llvm.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

#include <array>
#include <map>
#include <memory>

#include "runtime/base/version.h"

namespace minke::codegen {
namespace {

constexpr const char* kLlvmLibrary = "libLLVM.so.19.1";

// The IR already says what the machine should do. So the quick instruction selector gives code as
// good as the thorough one, and these passes would find nothing: LLVM takes half the time.
constexpr std::array kLlvmArguments = {"minke",
                                       "-fast-isel",
                                       "-disable-lsr",
                                       "-disable-cgp",
                                       "-enable-misched=false",
                                       "-enable-post-misched=false",
                                       "-disable-machine-cse",
                                       "-disable-machine-licm",
                                       "-disable-postra-machine-licm",
                                       "-disable-machine-sink",
                                       "-disable-postra-machine-sink",
                                       "-disable-branch-fold",
                                       "-disable-constant-hoisting",
                                       "-disable-copyprop",
                                       "-disable-peephole",
                                       "-disable-early-taildup",
                                       "-disable-tail-duplicate",
                                       "-disable-mergeicmps",
                                       "-enable-shrink-wrap=false",
                                       "-x86-cmov-converter=false"};

struct TargetSpec {
  const char* triple;
  const char* cpu;
  LLVMCodeModel model;
};

TargetSpec spec_of(Target target) {
  if (target == Target::kX86_64) return {"x86_64-unknown-linux-gnu", "x86-64", LLVMCodeModelSmall};
  // The other models address data by its page, which would tie the code to its place in one.
  return {"aarch64-unknown-linux-gnu", "generic", LLVMCodeModelTiny};
}

// Never closed: LLVM keeps global state until the process ends.
class LlvmLibrary {
 public:
  static const LlvmLibrary& get() {
    static const LlvmLibrary library;
    return library;
  }

  std::string error;  // Why it cannot be used.

 private:
  template <typename Function>
  Function* find(const std::string& name) {
    void* symbol = handle_ ? ::dlsym(handle_, name.c_str()) : nullptr;
    if (!symbol && error.empty()) error = ::dlerror();
    return reinterpret_cast<Function*>(symbol);
  }

  LlvmLibrary() {
    for (const char* family : {"X86", "AArch64"}) {
      for (const char* part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"}) {
        if (auto* start = find<void()>(fmt::format("LLVMInitialize{}{}", family, part))) start();
      }
    }
    if (error.empty()) ParseCommandLineOptions(kLlvmArguments.size(), kLlvmArguments.data(), "");
  }

  void* handle_ = ::dlopen(kLlvmLibrary, RTLD_LAZY | RTLD_LOCAL);

 public:
#define MINKE_LLVM_FUNCTION(name) \
  decltype(LLVM##name)* const name = find<decltype(LLVM##name)>("LLVM" #name)
  MINKE_LLVM_FUNCTION(ContextCreate);
  MINKE_LLVM_FUNCTION(ContextDispose);
  MINKE_LLVM_FUNCTION(CreateMemoryBufferWithMemoryRange);
  MINKE_LLVM_FUNCTION(CreateTargetMachine);
  MINKE_LLVM_FUNCTION(DisposeMemoryBuffer);
  MINKE_LLVM_FUNCTION(DisposeMessage);
  MINKE_LLVM_FUNCTION(DisposeTargetMachine);
  MINKE_LLVM_FUNCTION(GetBufferSize);
  MINKE_LLVM_FUNCTION(GetBufferStart);
  MINKE_LLVM_FUNCTION(GetTargetFromTriple);
  MINKE_LLVM_FUNCTION(ParseCommandLineOptions);
  MINKE_LLVM_FUNCTION(ParseIRInContext);
  MINKE_LLVM_FUNCTION(TargetMachineEmitToMemoryBuffer);
#undef MINKE_LLVM_FUNCTION
};

template <typename Reference>
using Owned = std::unique_ptr<std::remove_pointer_t<Reference>, void (*)(Reference)>;

std::unexpected<std::string> llvm_failure(char* message) {
  const Owned<char*> owned(message, LlvmLibrary::get().DisposeMessage);
  return fail("LLVM failed: {}", message);
}

// Each thread keeps its own: one is slow to make, and unsafe to share.
Result<LLVMTargetMachineRef> machine_for(Target target) {
  thread_local std::map<Target, Owned<LLVMTargetMachineRef>> machines;
  if (const auto found = machines.find(target); found != machines.end()) return found->second.get();
  const LlvmLibrary& llvm = LlvmLibrary::get();
  const TargetSpec spec = spec_of(target);
  LLVMTargetRef family = nullptr;
  char* message = nullptr;
  if (llvm.GetTargetFromTriple(spec.triple, &family, &message)) return llvm_failure(message);
  Owned<LLVMTargetMachineRef> machine(
      llvm.CreateTargetMachine(family, spec.triple, spec.cpu, "", LLVMCodeGenLevelLess,
                               LLVMRelocPIC, spec.model),
      llvm.DisposeTargetMachine);
  return machines.emplace(target, std::move(machine)).first->second.get();
}

}  // namespace

Result<> load_llvm() {
  const std::string& error = LlvmLibrary::get().error;
  if (error.empty()) return {};
  return fail(
      "machine code needs LLVM 19 ({}): install it (libllvm19 on Debian and Ubuntu), or ask for "
      "tables alone with --target portable",
      error);
}

Result<std::string> compile_ir(const std::string& ir, Target target) {
  if (const Result<> loaded = load_llvm(); !loaded) return fail(loaded);
  const LlvmLibrary& llvm = LlvmLibrary::get();
  const auto machine = machine_for(target);
  if (!machine) return fail(machine);

  // The parser takes the text's buffer, and the context owns the module.
  const Owned<LLVMContextRef> context(llvm.ContextCreate(), llvm.ContextDispose);
  const std::string text = fmt::format("target triple = \"{}\"\n{}", spec_of(target).triple, ir);
  LLVMMemoryBufferRef source =
      llvm.CreateMemoryBufferWithMemoryRange(text.c_str(), text.size(), "matcher", true);
  LLVMModuleRef module = nullptr;
  LLVMMemoryBufferRef object = nullptr;
  char* message = nullptr;
  if (llvm.ParseIRInContext(context.get(), source, &module, &message) ||
      llvm.TargetMachineEmitToMemoryBuffer(*machine, module, LLVMObjectFile, &message, &object)) {
    return llvm_failure(message);
  }
  const Owned<LLVMMemoryBufferRef> owned(object, llvm.DisposeMemoryBuffer);
  return std::string(llvm.GetBufferStart(object), llvm.GetBufferSize(object));
}

std::string compiler_identity(Target target) {
  const TargetSpec spec = spec_of(target);
  std::string identity =
      fmt::format("{} LLVM {} {} {}", version(), LLVM_VERSION_STRING, spec.triple, spec.cpu);
  for (const char* argument : kLlvmArguments) identity.append(" ").append(argument);
  return identity;
}

}  // namespace minke::codegen

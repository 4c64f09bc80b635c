#include "compiler/link/matchers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "compiler/codegen/object_cache.h"
#include "runtime/artifact/dfa_table.h"
#include "runtime/base/file.h"
#include "tests/unit/loaded_code.h"
#include "tests/unit/rounds.h"
#include "tests/unit/samples.h"

namespace minke::link {
namespace {

namespace fs = std::filesystem;
using automaton::Sampler;
using automaton::SampleSet;

struct MatcherScratch {
  MatcherScratch() { REQUIRE(::mkdtemp(path.data())); }
  ~MatcherScratch() { fs::remove_all(path); }

  std::string path = fs::temp_directory_path() / "minke-matchers-XXXXXX";
};

// Holds a path so that reading past its padding faults.
class FencedPath {
 public:
  FencedPath() { REQUIRE(::mprotect(area_ + kSize, kSize, PROT_NONE) == 0); }
  ~FencedPath() { ::munmap(area_, 2 * kSize); }

  // The padding repeats the path, to tempt code that looks past the end.
  const char* hold(const std::string& path) {
    const std::string bytes = (path + '\0' + path + std::string(kPathPadding, '/'))
                                  .substr(0, path.size() + 1 + kPathPadding);
    return static_cast<char*>(
        std::memcpy(area_ + kSize - bytes.size(), bytes.data(), bytes.size()));
  }

 private:
  static constexpr size_t kSize = 1 << 16;
  char* area_ = static_cast<char*>(
      ::mmap(nullptr, 2 * kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
};

std::shared_ptr<const Matcher> matcher_of(const SampleSet& set, const MatcherOptions& options) {
  const auto built = build_matchers(std::vector(1, set.pointers()), options);
  if (!built) FAIL(built.error());
  return built->front();
}

SampleSet numbered_prefixes(int count, std::vector<Pattern> patterns = {}) {
  for (int i = 0; i < count; ++i)
    patterns.push_back({MatchKind::kPrefix, fmt::format("/s{}/api", i)});
  return SampleSet(std::move(patterns));
}

// Builds as a new process would, and counts the pieces that LLVM had to compile.
struct CachedBuild {
  CachedBuild(const SampleSet& set, const std::string& folder) {
    MatcherCache cache{folder};
    const MatcherOptions options{
        {Target::kX86_64}, false, &cache, [&](size_t, size_t) { ++compiled; }};
    code = matcher_of(set, options)->code.at(Target::kX86_64).bytes;
  }

  size_t compiled = 0;
  std::string code;
};

TEST_CASE("RE2 on each route, the table and the native code agree") {
  if (!kThisCpu) return;
  Sampler sampler(4);
  FencedPath fenced;
  size_t with_code = 0;
  for (int round = 0; round < rounds(100); ++round) {
    const SampleSet set = sampler.set(round % 25 == 1 ? 90 : 1 + sampler.below(12));
    const auto matcher = matcher_of(set, {.targets = {*kThisCpu}});
    if (matcher->code.empty()) continue;
    ++with_code;
    const size_t offset = round * kCodeAlignment;
    const LoadedCode code(std::string(offset, '\0') + matcher->code.at(*kThisCpu).bytes);
    for (int i = 0; i < 1000; ++i) {
      const std::string path = sampler.path();
      const uint32_t answer = code.at(offset)(fenced.hold(path));
      if (answer == run_table(matcher->table, path.c_str()) &&
          set.with_fallback(answer, matcher->fallback, path) == set.first_match(path)) {
        continue;
      }
      FAIL("round " << round << " differs on " << path);
    }
  }
  CHECK(with_code > rounds(95));
}

TEST_CASE("a matcher of many pieces finds every route") {
  if (!kThisCpu) return;
  const LoadedCode code(
      matcher_of(numbered_prefixes(1200), {.targets = {*kThisCpu}})->code.at(*kThisCpu).bytes);
  FencedPath fenced;
  for (uint32_t i = 0; i < 1200; ++i) {
    REQUIRE(code.at(0)(fenced.hold(fmt::format("/s{}/api/x", i))) == i);
    REQUIRE(code.at(0)(fenced.hold(fmt::format("/s{}/apis", i))) == kNoMatch);
  }
}

// A program that calls a matcher for each path, and writes the answers.
class Aarch64Program {
 public:
  void add_matcher(std::string_view code) {
    data_ += fmt::format(".balign {}\nmatcher{}:\n", kCodeAlignment, ++matchers_);
    add_bytes(code);
  }

  void add_call(const std::string& path) {
    calls_ += fmt::format(
        "adrp x0, path{0}\nadd x0, x0, :lo12:path{0}\nbl matcher{1}\nstr w0, [x19], 4\n", ++paths_,
        matchers_);
    data_ += fmt::format("path{}:\n", paths_);
    add_bytes(path + '\0' + std::string(kPathPadding, '/'));
  }

  std::vector<uint32_t> run() const {
    const MatcherScratch scratch;
    std::vector<uint32_t> answers(paths_);
    const size_t size = paths_ * sizeof(uint32_t);
    const std::string source = fmt::format(
        ".globl _start\n_start:\nmov x2, {0}\nsub x19, sp, x2\nsub sp, sp, 65536\n{1}"
        "mov x0, 1\nmov x2, {0}\nsub x1, x19, x2\nmov x8, 64\nsvc 0\n"  // write
        "mov x0, 0\nmov x8, 93\nsvc 0\n{2}",                            // exit
        size, calls_, data_);
    REQUIRE(replace_file(scratch.path + "/a.s", source));
    const std::string command = fmt::format(
        "cd '{}' && llvm-mc-19 -triple=aarch64 -filetype=obj a.s -o a.o && "
        "mold -m aarch64linux -static a.o -o a && qemu-aarch64 a >answers",
        scratch.path);
    // NOLINTNEXTLINE(bugprone-command-processor)
    REQUIRE(std::system(command.c_str()) == 0);
    REQUIRE(read_file(scratch.path + "/answers")
                .value()
                .copy(reinterpret_cast<char*>(answers.data()), size) == size);
    return answers;
  }

 private:
  void add_bytes(std::string_view bytes) {
    for (const uint8_t byte : bytes) data_ += fmt::format(".byte {}\n", byte);
  }

  std::string calls_, data_;
  size_t matchers_ = 0, paths_ = 0;
};

TEST_CASE("the AArch64 code agrees with the table under qemu") {
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system("(command -v qemu-aarch64 && command -v mold) >/dev/null") != 0) {
    const char* ci = std::getenv("CI");
    if (ci && ci == std::string_view("true"))
      FAIL("qemu-aarch64 or mold is absent, and CI needs it");
    WARN("skipped: qemu-aarch64 or mold is absent");
    return;
  }
  Sampler sampler(5);
  Aarch64Program program;
  std::vector<uint32_t> expected;
  const auto add = [&](const SampleSet& set, const auto& next_path) {
    const auto matcher = matcher_of(set, {.targets = {Target::kAarch64}});
    program.add_matcher(matcher->code.at(Target::kAarch64).bytes);
    for (int i = 0; i < 200; ++i) {
      const std::string path = next_path();
      program.add_call(path);
      expected.push_back(run_table(matcher->table, path.c_str()));
    }
  };
  for (int round = 0; round < rounds(25); ++round)
    add(sampler.set(1 + round), [&] { return sampler.path(); });
  add(numbered_prefixes(700), [&] { return fmt::format("/s{}/api", sampler.below(800)); });
  CHECK(program.run() == expected);
}

TEST_CASE("equal inputs share a matcher, also with the last build") {
  const SampleSet one = numbered_prefixes(2), same = numbered_prefixes(2),
                  other = numbered_prefixes(3);
  MatcherCache cache;
  const auto first = build_matchers(std::vector{one.pointers(), other.pointers(), same.pointers()},
                                    {.cache = &cache})
                         .value();
  CHECK(first[0] == first[2]);
  CHECK(first[0] != first[1]);
  CHECK(matcher_of(other, {.cache = &cache}) == first[1]);
  CHECK(cache.last_build.size() == 1);
}

TEST_CASE("a matcher that went without code gets it in the next full build") {
  const SampleSet set = numbered_prefixes(2);
  MatcherCache cache;
  CHECK(matcher_of(set, {{Target::kX86_64}, true, &cache})->code.empty());
  CHECK(matcher_of(set, {{Target::kX86_64}, false, &cache})->code.size() == 1);
  CHECK(matcher_of(set, {{Target::kX86_64}, true, &cache})->code.size() == 1);
}

TEST_CASE("a new first route leaves most pieces cached, and the bytes are those of a cold build") {
  const MatcherScratch scratch;
  const CachedBuild cold(numbered_prefixes(1000), scratch.path);
  const SampleSet edited = numbered_prefixes(1000, {{MatchKind::kExact, "/s512/new"}});
  const CachedBuild warm(edited, scratch.path);
  CHECK(cold.compiled > 1);
  CHECK(warm.compiled < cold.compiled);
  CHECK(warm.code == CachedBuild(edited, "").code);
}

TEST_CASE("a cache that is damaged, unwritable or open to others changes nothing") {
  const MatcherScratch scratch;
  const SampleSet set = numbered_prefixes(5);
  const CachedBuild cold(set, scratch.path);
  CHECK(CachedBuild(set, scratch.path).compiled == 0);

  const fs::path entry = fs::directory_iterator(scratch.path + "/objects")->path();
  fs::resize_file(entry, fs::file_size(entry) - 1);
  const CachedBuild mended(set, scratch.path);
  CHECK(mended.compiled == 1);
  CHECK(mended.code == cold.code);
  CHECK(CachedBuild(set, entry / "not-a-folder").code == cold.code);

  fs::permissions(scratch.path + "/objects", fs::perms::all);
  CHECK(CachedBuild(set, scratch.path).compiled == 1);
}

TEST_CASE("a full cache drops what was used longest ago") {
  const MatcherScratch scratch;
  const codegen::ObjectCache cache(scratch.path);
  const std::string object(100'000, 'x');
  cache.store("unused", object);
  cache.store("used", object);
  for (const auto& entry : fs::directory_iterator(scratch.path + "/objects")) {
    fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
  }
  CHECK(cache.load("used") == object);
  cache.trim(150'000);
  CHECK(cache.load("used"));
  CHECK(!cache.load("unused"));
}

}  // namespace
}  // namespace minke::link

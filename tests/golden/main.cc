// Runs the commands of every case under testdata/golden in this one process, and compares their
// JSON with the file NAME.golden beside the case. With --rewrite, it writes those files instead.
//
// A case is a manifest file whose comments say what to run, in the case's own folder:
//
//   # profiles: minke kubernetes
//   # minke explain http://shop.test/cart -H 'X-Canary: always' cart.yaml
//
// Each command runs once for each profile, or once as it stands if the case lists none.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

#include "cli/core/run.h"
#include "runtime/base/fd.h"
#include "runtime/base/file.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

namespace fs = std::filesystem;

// Sends a standard stream to memory for as long as it lives.
class Capture {
 public:
  explicit Capture(int stream) : stream_(stream), saved_(::dup(stream)) {
    ::dup2(memory_.get(), stream);
  }
  Capture(const Capture&) = delete;
  ~Capture() { ::dup2(saved_.get(), stream_); }

  std::string text() const {
    ::lseek(memory_.get(), 0, SEEK_SET);
    return read_all(memory_.get(), "captured output").value();
  }

 private:
  int stream_;
  Fd saved_;
  Fd memory_{::memfd_create("golden", MFD_CLOEXEC)};
};

// Single quotes keep a word together.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  std::istringstream stream{std::string(line)};
  for (std::string word; stream >> std::quoted(word, '\'', '\0');) words.push_back(word);
  return words;
}

// One line for each member, and for each route, so that a change shows as a short diff.
void append_lines(const Json& value, const std::string& indent, std::string& text) {
  for (const auto& [key, member] : value.items()) {
    const bool is_long = member.is_array() ? !member.empty() && member[0].is_object()
                                           : member.is_object() && member.contains("routes");
    text += fmt::format("{}{}:{}\n", indent, key, is_long ? "" : " " + member.dump());
    if (is_long) append_lines(member, indent + "  ", text);
  }
}

std::string run(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size());
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const Capture output(STDOUT_FILENO), errors(STDERR_FILENO);
  std::string text = fmt::format("exit {}\n", cli::run_subcommand(arguments));
  if (output.text().empty()) return text;
  Json answer = Json::parse(output.text());
  // These name the profile, and would tell equal answers apart.
  for (const char* key : {"table", "tables"}) answer.erase(key);
  for (const char* key : {"settings", "unread"}) {
    if (answer.contains(key) && answer.at(key).empty()) answer.erase(key);
  }
  append_lines(answer, "", text);
  return text;
}

// Profiles often agree, and then the answer is written once.
std::string run_under(const std::vector<std::string>& profiles, const std::string& command) {
  const std::vector<std::string> words = words_of(command + " --format json");
  if (profiles.empty()) return fmt::format("$ minke {}\n{}\n", command, run(words));
  std::string text;
  std::map<std::string, std::string> profile_by_answer;
  for (const std::string& profile : profiles) {
    std::vector<std::string> under = words;
    under.insert(under.end(), {"--profile", profile});
    const std::string answer = run(under), named = fmt::format("profile: \"{}\"\n", profile);
    std::string nameless = answer;
    if (const size_t at = answer.find(named); at != std::string::npos)
      nameless.erase(at, named.size());
    const auto [first, is_new] = profile_by_answer.try_emplace(nameless, profile);
    text += fmt::format("$ minke {} --profile {}\n{}\n", command, profile,
                        is_new ? answer : "as under " + first->second + "\n");
  }
  return text;
}

// Empty for a file that names no command, such as the other side of a diff.
std::string run_case(const fs::path& file) {
  constexpr std::string_view kProfiles = "# profiles:", kCommand = "# minke ";
  const std::string source = read_file(file).value();
  fs::current_path(file.parent_path());
  std::vector<std::string> profiles;
  std::string text;
  for (const std::string_view line : split(source, '\n')) {
    if (line.starts_with(kProfiles)) profiles = words_of(line.substr(kProfiles.size()));
    if (line.starts_with(kCommand))
      text += run_under(profiles, std::string(line.substr(kCommand.size())));
  }
  return text;
}

void show_first_difference(const fs::path& file, std::string_view wanted, std::string_view got) {
  std::vector<std::string_view> before = split(wanted, '\n'), after = split(got, '\n');
  before.emplace_back("(the end)");
  after.emplace_back("(the end)");
  const auto [one, other] =
      std::mismatch(before.begin(), before.end() - 1, after.begin(), after.end() - 1);
  std::cout << fmt::format("{}:{}:\n- {}\n+ {}\n", file.string(), one - before.begin() + 1, *one,
                           *other);
}

int check_all(const fs::path& folder, bool rewrite) {
  size_t passed = 0, failed = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    const std::string got = file.extension() == ".yaml" ? run_case(file) : "";
    if (got.empty()) continue;
    const fs::path golden = fs::path(file).replace_extension(".golden");
    const std::string wanted = read_file(golden).value_or("");
    if (got == wanted || (rewrite && replace_file(golden, got))) {
      ++passed;
    } else {
      ++failed;
      show_first_difference(golden, wanted, got);
    }
  }
  if (failed > 0) std::cout << "If the new answers are right, run scripts/golden.\n";
  std::cout << fmt::format("golden: {} passed, {} failed\n", passed, failed);
  return passed > 0 && failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace minke

int main(int argc, char** argv) {
  const bool rewrite = argc == 3 && std::string_view(argv[2]) == "--rewrite";
  if (argc != 2 && !rewrite) {
    std::cerr << "usage: golden FOLDER [--rewrite]\n";
    return 2;
  }
  return minke::check_all(std::filesystem::absolute(argv[1]), rewrite);
}

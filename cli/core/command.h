// How a command is written: one file in cli/commands, with a class that declares its flags and
// runs, and a Registration. Flags are declared as data, which keeps CLI11, a slow header, in one
// file, and lets the shell completions come from the same list.
#pragma once

#include <charconv>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"

namespace minke::cli {

inline constexpr int kExitFine = 0;
inline constexpr int kExitFound = 1;     // Findings, no route, a failed case or a difference.
inline constexpr int kExitUnusable = 2;  // Wrong usage, or input that is unreadable or empty.

struct Flag {
  std::string names;       // "-o,--output", or "INPUT" for an argument.
  std::string value_name;  // Empty for a switch.
  std::string help;
  std::function<Result<>(const std::string& value)> set;  // Called for each value, in order.
  std::vector<std::string> choices;
  std::string default_text;
  std::string group;
  bool repeatable = false;
  bool required = false;
  bool keeps_order = false;  // Such flags are set last, in the order of the command line.
  bool given = false;        // On the command line.
  mutable std::string last_value;

  bool is_argument() const { return !names.starts_with('-'); }
  std::string_view long_name() const {
    return std::string_view(names).substr(names.rfind(',') + 1);
  }

  // Checks the value against the choices, and sets it.
  Result<> accept(const std::string& value) const;
};

// Each call returns its Flag, which stays valid until the next call. A target's value when it is
// declared is the default that help shows.
class Flags {
 public:
  // The heading in help for the flags that follow.
  void group(std::string heading) { group_ = std::move(heading); }

  Flag& argument(std::string name, std::string& target, std::string help);
  Flag& arguments(std::string name, std::vector<std::string>& target, std::string help);
  Flag& toggle(std::string names, bool& target, std::string help);
  Flag& option(std::string names, std::string value_name, std::string& target, std::string help);
  Flag& option(std::string names, std::string value_name, std::vector<std::string>& target,
               std::string help);
  Flag& choice(std::string names, std::string& target, std::vector<std::string> choices,
               std::string help);

  // Takes "500ms", "10s", "2m", "1h", or a number of seconds.
  Flag& duration(std::string names, std::chrono::milliseconds& target, std::string help);

  // `set` parses the value itself, and says what is wrong with it.
  Flag& custom(std::string names, std::string value_name,
               std::function<Result<>(const std::string&)> set, std::string help);

  template <typename Number>
  Flag& number(std::string names, Number& target, Number least, Number most, std::string help) {
    const auto set = [&target, least, most](const std::string& text) -> Result<> {
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), target);
      if (error == std::errc() && *end == '\0' && target >= least && target <= most) return {};
      return fail("\"{}\" is not a number from {} to {}", text, least, most);
    };
    Flag& flag = custom(std::move(names), "N", set, std::move(help));
    if (target >= least) flag.default_text = fmt::format("{}", target);
    return flag;
  }

  // Runs once the command line is parsed, before the command does.
  using Hook = std::function<Result<>(const Flags&)>;
  void after_parsing(Hook hook) { hooks_.push_back(std::move(hook)); }
  Result<> run_hooks() const;

  // By its long name, such as "--profile". Null if the command has no such flag.
  const Flag* find(std::string_view name) const;

  std::vector<Flag>& all() { return flags_; }
  const std::vector<Flag>& all() const { return flags_; }

 private:
  std::vector<Flag> flags_;
  std::vector<Hook> hooks_;
  std::string group_ = "Options";
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Flags& flags) = 0;

  // The exit status. A failure is printed as an error, and exits with kExitUnusable.
  virtual Result<int> run() = 0;
};

struct CommandInfo {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  // Whole command lines.
  std::unique_ptr<Command> (*create)() = nullptr;
};

// The commands that are linked into this program, by name.
const std::vector<CommandInfo>& commands();
void register_command(CommandInfo info);

// const Registration<Inspect> kInspect({.name = "inspect", .summary = "...", .examples = {...}});
template <typename T>
struct Registration {
  explicit Registration(CommandInfo info) {
    info.create = []() -> std::unique_ptr<Command> { return std::make_unique<T>(); };
    register_command(std::move(info));
  }
};

}  // namespace minke::cli

#include "cli/core/run.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <new>
#include <system_error>

#include "cli/core/help.h"
#include "cli/core/terminal.h"
#include "runtime/base/text.h"
#include "runtime/base/version.h"

namespace minke::cli {
namespace {

std::string did_you_mean(std::string_view word, std::span<const std::string_view> known) {
  const auto guess = closest(word, known);
  return guess ? fmt::format("; did you mean {}?", *guess) : "";
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag) {
  if (!flag.is_argument() && flag.value_name.empty())
    return app.add_flag(flag.names)->disable_flag_override();
  CLI::Option* option = app.add_option(flag.names)->required(flag.required);
  option->type_name("value");  // For "1 required value missing".
  if (!flag.is_argument()) return option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return flag.repeatable ? option->expected(0, -1)->allow_extra_args() : option;
}

// What a user of other tools types without thinking. Empty if there is nothing to say.
std::string habit_hint(const Flags& flags, std::string_view word) {
  if (const Flag* format = flags.find("--format")) {
    if (word == "-o" || word == "--output")
      return "; --format chooses the form, and > writes it to a file";
    if (word.starts_with("--") && std::ranges::count(format->choices, word.substr(2)) > 0)
      return fmt::format("; did you mean --format {}?", word.substr(2));
  }
  if (word == "--strict" && flags.find("--fail-on") != nullptr)
    return "; did you mean --fail-on warning?";
  if ((word == "-f" || word == "--filename") && flags.find("INPUT") != nullptr)
    return "; files and folders need no flag";
  if ((word == "-A" || word == "--all-namespaces") && flags.find("--namespace") != nullptr)
    return "; without -n, all namespaces are taken";
  return "";
}

std::unexpected<std::string> unexpected_word(const Flags& flags, std::string_view word) {
  if (!word.starts_with('-')) return fail("unexpected argument \"{}\"", word);
  std::vector<std::string_view> known = {"--help", "--version"};
  for (const Flag& flag : flags.all()) known.push_back(flag.long_name());
  word = word.substr(0, word.find('='));
  const std::string hint = habit_hint(flags, word);
  return fail("unknown flag {}{}", word, hint.empty() ? did_you_mean(word, known) : hint);
}

enum class Intent { kRun, kHelp, kVersion };

Result<Intent> parse(Flags& flags, std::span<char*> arguments) {
  CLI::App app;
  app.allow_extras();
  app.set_version_flag("--version", "");
  std::vector<CLI::Option*> options;
  for (const Flag& flag : flags.all()) options.push_back(add_flag(app, flag));
  std::string error;
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return Intent::kHelp;
  } catch (const CLI::CallForVersion&) {
    return Intent::kVersion;
  } catch (const CLI::ParseError& failure) {
    error = failure.what();
  }
  // A mistyped flag explains a missing one, so it is reported first.
  for (const std::string& word : app.remaining()) {
    if (word != "--") return unexpected_word(flags, word);
  }
  if (!error.empty()) return std::unexpected(error);
  for (size_t i = 0; i < options.size(); ++i) {
    Flag& flag = flags.all()[i];
    flag.given = !options[i]->empty();
    if (flag.keeps_order) continue;
    for (const std::string& value : options[i]->results()) {
      if (const auto done = flag.accept(value); !done) return fail(done);
    }
  }
  std::vector<size_t> taken(options.size());
  for (const CLI::Option* option : app.parse_order()) {
    const size_t i = std::ranges::find(options, option) - options.begin();
    if (i == options.size() || !flags.all()[i].keeps_order) continue;
    if (const auto done = flags.all()[i].accept(option->results().at(taken[i]++)); !done)
      return fail(done);
  }
  return Intent::kRun;
}

int usage_error(std::string_view message, std::string_view program) {
  report_error(message);
  print_error(fmt::format("see {} --help\n", program));
  return kExitUnusable;
}

int finish(Result<int> status) {
  if (const auto printed = check_printed(); status && !printed) status = fail(printed);
  if (!status) report_error(status.error());
  return status.value_or(kExitUnusable);
}

int print_and_finish(std::string_view text) {
  print(text);
  return finish(kExitFine);
}

std::string version_line() { return fmt::format("minke {}\n", version()); }

}  // namespace

int run_command(const CommandInfo& info, const std::string& program, std::span<char*> arguments) {
  guard_streams();
  const std::unique_ptr<Command> command = info.create();
  Flags flags;
  command->declare(flags);
  const auto intent = parse(flags, arguments);
  if (!intent) return usage_error(intent.error(), program);
  if (*intent == Intent::kHelp) return print_and_finish(command_help(info, program, flags));
  if (*intent == Intent::kVersion) return print_and_finish(version_line());
  try {
    const auto ready = flags.run_hooks();
    return finish(ready ? command->run() : fail(ready));
  } catch (const std::bad_alloc&) {
    return finish(fail("out of memory; give minke more, or a smaller input"));
  } catch (const std::system_error& error) {
    return finish(fail("the system refused a thread or a file: {}", error.what()));
  }
}

int run_subcommand(std::span<char*> arguments) {
  guard_streams();
  if (arguments.empty()) {
    print_error(program_help());
    return kExitUnusable;
  }
  const std::string_view first = arguments[0];
  if (first == "help" && arguments.size() > 1) {
    std::string help = "--help";
    std::array rewritten = {arguments[1], help.data()};
    return run_subcommand(rewritten);
  }
  if (first == "help" || first == "--help" || first == "-h")
    return print_and_finish(program_help());
  if (first == "version" || first == "--version") return print_and_finish(version_line());
  std::vector<std::string_view> known = {"help", "--help", "version", "--version"};
  for (const CommandInfo& info : commands()) {
    if (info.name == first) return run_command(info, "minke " + info.name, arguments.subspan(1));
    known.push_back(info.name);
  }
  std::string hint = did_you_mean(first, known);
  if (hint.empty() && first.starts_with('-'))
    hint = "; the command comes first, and then its flags";
  return usage_error(fmt::format("unknown command \"{}\"{}", first, hint), "minke");
}

}  // namespace minke::cli

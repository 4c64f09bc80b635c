#include "cli/core/help.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::cli {
namespace {

constexpr size_t kHelpColumn = 32;
constexpr size_t kHelpWidth = 100;

std::string help_entry(std::string_view term, std::string_view help) {
  std::string text;
  std::string line = fmt::format("  {}", term);
  bool has_help = false;
  for (const std::string_view word : split(help, ' ')) {
    if (has_help ? line.size() + 1 + word.size() > kHelpWidth : line.size() + 2 > kHelpColumn) {
      text += std::exchange(line, "") + "\n";
    }
    line.resize(std::max(line.size() + 1, kHelpColumn), ' ');
    line += word;
    has_help = true;
  }
  return text + line + "\n";
}

std::string flag_term(const Flag& flag) {
  if (flag.is_argument()) return flag.names + (flag.repeatable ? "..." : "");
  std::string term = flag.names;
  if (const size_t comma = term.find(','); comma != std::string::npos) term.insert(comma + 1, " ");
  return flag.value_name.empty() ? term : term + " " + flag.value_name;
}

std::string flag_entry(const Flag& flag) {
  std::string help = flag.help;
  if (!flag.default_text.empty()) help += fmt::format(" (default: {})", flag.default_text);
  if (flag.repeatable && !flag.is_argument()) help += " (repeatable)";
  return help_entry(flag_term(flag), help);
}

}  // namespace

std::string program_help() {
  std::string text =
      "minke checks, explains, compiles and serves Kubernetes ingress rules.\n\n"
      "Usage: minke COMMAND [OPTIONS]\n\nCommands:\n";
  for (const CommandInfo& info : commands())
    text += fmt::format("  {:<12}{}\n", info.name, info.summary);
  return text + R"(
Examples:
  minke lint k8s/
  minke explain https://shop.example.com/cart k8s/
  minke compile k8s/ -o routes.minke && minke serve routes.minke --listen :8080

Run minke COMMAND --help for a command's options, and minke --version for the version.
)";
}

std::string command_help(const CommandInfo& info, const std::string& program, const Flags& flags) {
  std::string usage = program;
  std::string arguments;
  std::vector<std::pair<std::string, std::string>> groups = {{"Options", ""}};
  for (const Flag& flag : flags.all()) {
    if (flag.is_argument()) {
      usage += flag.required ? " " + flag_term(flag) : " [" + flag_term(flag) + "]";
      arguments += flag_entry(flag);
      continue;
    }
    if (flag.required)
      usage += fmt::format(" {} {}", split(flag.names, ',').front(), flag.value_name);
    auto group =
        std::ranges::find(groups, flag.group, [](const auto& entry) { return entry.first; });
    if (group == groups.end()) group = groups.emplace(groups.end(), flag.group, "");
    group->second += flag_entry(flag);
  }
  groups.front().second += help_entry("-h, --help", "Show this help");

  std::string text = fmt::format("{}\n\nUsage: {} [OPTIONS]\n", info.summary, usage);
  if (!arguments.empty()) text += "\nArguments:\n" + arguments;
  for (const auto& [heading, entries] : groups) text += fmt::format("\n{}:\n{}", heading, entries);
  text += "\nExamples:\n";
  for (const std::string& example : info.examples) text += "  " + example + "\n";
  return text;
}

}  // namespace minke::cli

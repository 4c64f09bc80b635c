#include "cli/core/backslash.h"
#include "cli/core/command.h"
#include "cli/core/terminal.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

std::vector<Flag> options_of(const CommandInfo& info) {
  Flags flags;
  info.create()->declare(flags);  // Only the flags' descriptions are used, so the command may go.
  std::vector<Flag> options = std::move(flags.all());
  std::erase_if(options, [](const Flag& flag) { return flag.is_argument(); });
  options.push_back({.names = "--help", .help = "Show help"});
  return options;
}

std::string bash_script() {
  std::string names;
  std::string flag_cases;
  std::string value_cases;
  for (const CommandInfo& info : commands()) {
    names += info.name + " ";
    std::vector<std::string> flags;
    for (const Flag& flag : options_of(info)) {
      flags.emplace_back(flag.long_name());
      if (flag.choices.empty()) continue;
      value_cases += fmt::format("    '{} {}') words='{}' ;;\n", info.name, flag.long_name(),
                                 join(flag.choices, " "));
    }
    flag_cases += fmt::format("    '{} -'*) words='{}' ;;\n", info.name, join(flags, " "));
  }
  return fmt::format(R"(_minke() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  ((COMP_CWORD == 1)) && words='{}'
  case "${{COMP_WORDS[1]}} $word" in
{}  esac
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _minke minke
)",
                     trim(names), flag_cases, value_cases);
}

std::string zsh_specification(const Flag& flag) {
  const std::string values = flag.choices.empty() ? "_files" : "(" + join(flag.choices, " ") + ")";
  std::string specifications;
  for (const std::string_view name : split(flag.names, ',')) {
    const std::string specification =
        fmt::format("{}{}[{}]{}", flag.repeatable ? "*" : "", name, backslashed(flag.help, "[]:"),
                    flag.value_name.empty() ? "" : ":value:" + values);
    specifications += fmt::format("      \"{}\" \\\n", backslashed(specification, "\"$`"));
  }
  return specifications;
}

std::string zsh_script() {
  std::string names;
  std::string cases;
  for (const CommandInfo& info : commands()) {
    names += fmt::format("  \"{}:{}\"\n", info.name, backslashed(info.summary, "\"$`"));
    cases += fmt::format("  {})\n    _arguments \\\n", info.name);
    for (const Flag& flag : options_of(info)) cases += zsh_specification(flag);
    cases += "      '*:file:_files' ;;\n";
  }
  return fmt::format(R"(#compdef minke
local -a subcommands=(
{})
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_script() {
  std::string script;
  for (const CommandInfo& info : commands()) {
    script += fmt::format("complete -c minke -f -n __fish_use_subcommand -a {} -d '{}'\n",
                          info.name, backslashed(info.summary, "'"));
    for (const Flag& flag : options_of(info)) {
      script += fmt::format("complete -c minke -n '__fish_seen_subcommand_from {}'", info.name);
      for (const std::string_view name : split(flag.names, ',')) {
        script += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                         : fmt::format(" -s {}", name.substr(1));
      }
      script += !flag.choices.empty()     ? fmt::format(" -x -a '{}'", join(flag.choices, " "))
                : flag.value_name.empty() ? ""
                                          : " -r";
      script += fmt::format(" -d '{}'\n", backslashed(flag.help, "'"));
    }
  }
  return script;
}

class Completions : public Command {
 public:
  void declare(Flags& flags) override {
    Flag& shell = flags.argument("SHELL", shell_, "bash, zsh or fish");
    shell.choices = {"bash", "zsh", "fish"};
    shell.required = true;
  }

  Result<int> run() override {
    print(shell_ == "bash" ? bash_script() : shell_ == "zsh" ? zsh_script() : fish_script());
    return kExitFine;
  }

 private:
  std::string shell_;
};

const Registration<Completions> kCompletions({
    .name = "completions",
    .summary = "Print a shell's completion script",
    .examples = {"source <(minke completions bash)", "minke completions zsh > ~/.zfunc/_minke",
                 "minke completions fish > ~/.config/fish/completions/minke.fish"},
});

}  // namespace
}  // namespace minke::cli

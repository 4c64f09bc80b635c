#include "cli/core/command.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::cli {
namespace {

std::vector<CommandInfo>& registry() {
  static std::vector<CommandInfo> registered;
  return registered;
}

// To take `--onto "$UNSET"` as no --onto at all would give an answer to another question.
std::unexpected<std::string> empty_value() {
  return fail("the value is empty; give one, or leave it out");
}

Result<std::chrono::milliseconds> parse_duration(std::string_view text) {
  double count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  const std::string_view unit(end, text.end());
  const double scale = unit == "ms"                  ? 1
                       : unit.empty() || unit == "s" ? 1e3
                       : unit == "m"                 ? 6e4
                       : unit == "h"                 ? 36e5
                                                     : 0;
  constexpr double kLongest = 24 * 24 * 36e5;
  if (error == std::errc() && scale > 0 && count >= 0 && count * scale <= kLongest) {
    return std::chrono::milliseconds(static_cast<int64_t>(count * scale));
  }
  return fail("\"{}\" is not a time such as 500ms, 10s or 2m", text);
}

}  // namespace

Result<> Flag::accept(const std::string& value) const {
  last_value = value;
  if (!choices.empty() && std::ranges::find(choices, value) == choices.end()) {
    return fail("{} takes one of {}, not \"{}\"", long_name(), join(choices, ", "), value);
  }
  if (const auto done = set(value); !done) return fail("{}: {}", long_name(), done.error());
  return {};
}

Result<> Flags::run_hooks() const {
  for (const Hook& hook : hooks_) {
    if (const auto done = hook(*this); !done) return fail(done);
  }
  return {};
}

const Flag* Flags::find(std::string_view name) const {
  const auto found = std::ranges::find(flags_, name, &Flag::long_name);
  return found != flags_.end() ? &*found : nullptr;
}

Flag& Flags::custom(std::string names, std::string value_name,
                    std::function<Result<>(const std::string&)> set, std::string help) {
  return flags_.emplace_back(Flag{.names = std::move(names),
                                  .value_name = std::move(value_name),
                                  .help = std::move(help),
                                  .set = std::move(set),
                                  .group = group_});
}

Flag& Flags::argument(std::string name, std::string& target, std::string help) {
  return option(std::move(name), "", target, std::move(help));
}

Flag& Flags::arguments(std::string name, std::vector<std::string>& target, std::string help) {
  return option(std::move(name), "", target, std::move(help));
}

Flag& Flags::toggle(std::string names, bool& target, std::string help) {
  const auto set = [&target](const std::string&) {
    target = true;
    return Result<>();
  };
  return custom(std::move(names), "", set, std::move(help));
}

Flag& Flags::option(std::string names, std::string value_name, std::string& target,
                    std::string help) {
  const auto set = [&target](const std::string& value) -> Result<> {
    if (value.empty()) return empty_value();
    target = value;
    return {};
  };
  Flag& flag = custom(std::move(names), std::move(value_name), set, std::move(help));
  flag.default_text = target;
  return flag;
}

Flag& Flags::option(std::string names, std::string value_name, std::vector<std::string>& target,
                    std::string help) {
  const auto set = [&target](const std::string& value) -> Result<> {
    if (value.empty()) return empty_value();
    target.push_back(value);
    return {};
  };
  Flag& flag = custom(std::move(names), std::move(value_name), set, std::move(help));
  flag.repeatable = true;
  return flag;
}

Flag& Flags::choice(std::string names, std::string& target, std::vector<std::string> choices,
                    std::string help) {
  Flag& flag = option(std::move(names), join(choices, "|"), target, std::move(help));
  flag.choices = std::move(choices);
  return flag;
}

Flag& Flags::duration(std::string names, std::chrono::milliseconds& target, std::string help) {
  const auto set = [&target](const std::string& value) -> Result<> {
    const auto parsed = parse_duration(value);
    if (!parsed) return fail(parsed);
    target = *parsed;
    return {};
  };
  Flag& flag = custom(std::move(names), "TIME", set, std::move(help));
  flag.default_text = fmt::format("{}s", static_cast<double>(target.count()) / 1000);
  return flag;
}

const std::vector<CommandInfo>& commands() { return registry(); }

void register_command(CommandInfo info) {
  const auto place = std::ranges::upper_bound(registry(), info.name, {}, &CommandInfo::name);
  registry().insert(place, std::move(info));
}

}  // namespace minke::cli

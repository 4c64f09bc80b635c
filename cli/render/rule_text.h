#pragma once

#include <span>
#include <string>

#include "compiler/lint/rule.h"

namespace minke::cli {

// One line for each.
std::string rule_list_text(std::span<const lint::Rule> rules);

// Its help, for --explain.
std::string rule_help_text(const lint::Rule& rule);

std::string rules_json(std::span<const lint::Rule> rules);

// The page docs/rules.md.
std::string rules_markdown(std::span<const lint::Rule> rules);

}  // namespace minke::cli

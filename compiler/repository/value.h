// YAML as a value that can be changed, merged and handed to a tool as JSON.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

#include "compiler/yaml/tree.h"
#include "runtime/base/result.h"

namespace minke::repository {

// Its keys are sorted, so that equal values have equal texts.
using Value = nlohmann::json;

Value to_value(const manifest::Node& node);

// The first document of a text, or null if it has none.
Result<Value> parse_value(std::string_view text);

// The same, but null if the text does not parse.
Value value_or_null(std::string_view text);

std::string to_text(const Value& value);

// What lies at a path such as "spec.chart.name". These three give nothing for a value of any other
// shape, since all of it comes from a repository that nobody has checked.
const Value& value_at(const Value& value, std::string_view path);
std::string text_at(const Value& value, std::string_view path);
const Value::array_t& list_at(const Value& value, std::string_view path);

// A string without its quotes, or a number or a boolean as it is written.
std::string scalar_text(const Value& value);

// As Helm merges values: maps key by key, and anything else by replacing it.
void merge_values(Value& into, const Value& more);

}  // namespace minke::repository

#include "compiler/yaml/scalars.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

using namespace std::string_view_literals;

constexpr std::array kNullWords = {""sv, "~"sv, "null"sv, "Null"sv, "NULL"sv};
constexpr std::array kTrueWords = {"y"sv,    "Y"sv,    "yes"sv, "Yes"sv, "YES"sv, "true"sv,
                                   "True"sv, "TRUE"sv, "on"sv,  "On"sv,  "ON"sv};
constexpr std::array kFalseWords = {"n"sv,     "N"sv,     "no"sv,  "No"sv,  "NO"sv, "false"sv,
                                    "False"sv, "FALSE"sv, "off"sv, "Off"sv, "OFF"sv};
constexpr std::array kNonFiniteWords = {".nan"sv,  ".NaN"sv,  ".NAN"sv,  ".inf"sv,
                                        ".Inf"sv,  ".INF"sv,  "+.inf"sv, "+.Inf"sv,
                                        "+.INF"sv, "-.inf"sv, "-.Inf"sv, "-.INF"sv};

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return word.size() <= 5 && std::ranges::find(words, word) != words.end();
}

std::optional<uint64_t> parse_magnitude(std::string_view digits) {
  if (digits.size() < 2 || digits[0] != '0') return parse_integer<uint64_t>(digits);
  switch (to_lower(digits[1])) {
    case 'x':
      return parse_integer<uint64_t>(digits.substr(2), 16);
    case 'o':
      return parse_integer<uint64_t>(digits.substr(2), 8);
    case 'b':
      return parse_integer<uint64_t>(digits.substr(2), 2);
    default:
      return parse_integer<uint64_t>(digits, 8);
  }
}

std::optional<double> parse_decimal(std::string_view digits) {
  if (digits.empty() || !(is_digit(digits[0]) || digits[0] == '.')) return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (end != digits.end()) return std::nullopt;
  // Too small is zero, but too large is no number.
  if (error != std::errc() && !digits.contains('-')) return std::nullopt;
  return value;
}

void resolve_number(Node& node) {
  std::string bare(node.text);
  if (!bare.starts_with("._")) std::erase(bare, '_');
  std::string_view digits = bare;
  const int sign = digits.starts_with('-') ? -1 : 1;
  if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
  if (const auto magnitude = parse_magnitude(digits)) {
    const bool fits = *magnitude <= uint64_t{std::numeric_limits<int64_t>::max()};
    node.type = fits ? NodeType::kInteger : NodeType::kFloat;
    node.integer = fits ? sign * static_cast<int64_t>(*magnitude) : 0;
  } else if (const auto decimal = parse_decimal(digits)) {
    set_number(node, sign * *decimal);
  }
}

}  // namespace

void resolve_plain(Node& node) {
  const std::string_view text = node.text;
  node.type = NodeType::kString;
  if (!text.empty() && is_digit(text[0])) return resolve_number(node);
  if (is_among(text, kNullWords)) {
    node.type = NodeType::kNull;
  } else if (const bool is_true = is_among(text, kTrueWords);
             is_true || is_among(text, kFalseWords)) {
    node.type = NodeType::kBool;
    node.integer = is_true ? 1 : 0;
  } else if (is_among(text, kNonFiniteWords)) {
    node.type = NodeType::kFloat;
  } else if ("+-."sv.contains(text[0])) {
    resolve_number(node);
  }
}

void set_number(Node& node, double value) {
  const bool whole = std::trunc(value) == value && std::abs(value) < 0x1p63;
  node.type = whole ? NodeType::kInteger : NodeType::kFloat;
  node.integer = whole ? static_cast<int64_t>(value) : 0;
}

bool fits_json(const Node& node) {
  return !node.is(NodeType::kFloat) || !is_among(node.text, kNonFiniteWords);
}

std::optional<std::string> decode_base64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c == '\n' || c == '\r'; });
  const size_t padding = digits.size() - std::min(digits.find('='), digits.size());
  if (digits.size() % 4 != 0 || padding > 2 || digits.contains(' ')) return std::nullopt;
  std::string bytes(digits.size() / 4 * 3, '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(digits.data()),
                                   static_cast<int>(digits.size()));
  if (size < static_cast<int>(padding)) return std::nullopt;
  bytes.resize(size - padding);
  return bytes;
}

}  // namespace minke::manifest

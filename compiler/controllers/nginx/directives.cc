#include "compiler/controllers/nginx/directives.h"

#include <algorithm>

namespace minke::nginx {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr int kMostNesting = 16;

class DirectiveParser {
 public:
  explicit DirectiveParser(std::string_view text) : rest_(text) {}

  // Up to the brace that ends the block, or at depth 0 to the end of the text.
  std::optional<std::vector<Directive>> block(int depth) {
    std::vector<Directive> directives;
    while (skip_blanks(), !rest_.empty() && rest_[0] != '}') {
      std::optional<Directive> next = directive(depth);
      if (!next) return std::nullopt;
      directives.push_back(std::move(*next));
    }
    if (take('}') != (depth > 0)) return std::nullopt;
    return directives;
  }

 private:
  std::optional<Directive> directive(int depth) {
    Directive read{.name = word()};
    if (read.name.empty()) return std::nullopt;
    while (skip_blanks(), !rest_.empty() && rest_[0] != '}') {
      if (take(';')) return read;
      if (take('{')) {
        auto inner = depth < kMostNesting ? block(depth + 1) : std::nullopt;
        if (!inner) return std::nullopt;
        read.block = std::move(*inner);
        return read;
      }
      read.arguments.push_back(word());
    }
    return std::nullopt;
  }

  // As in nginx, a closing brace ends no word, and an opening one after a dollar starts no block.
  std::string word() {
    const char quote = take('"') ? '"' : take('\'') ? '\'' : '\0';
    std::string text;
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      const char c = rest_[0];
      if (quote != '\0' ? take(quote)
                        : kBlanks.contains(c) || c == ';' || (c == '{' && !text.ends_with('$')))
        break;
      if (c == '\\' && rest_.size() > 1) {
        rest_.remove_prefix(1);
        if (!std::string_view("\"'\\").contains(rest_[0])) text += c;
      }
      text += rest_[0];
    }
    return text;
  }

  void skip_blanks() {
    while (!rest_.empty() && (kBlanks.contains(rest_[0]) || rest_[0] == '#'))
      rest_.remove_prefix(rest_[0] == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
  }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<std::vector<Directive>> parse_directives(std::string_view text) {
  return DirectiveParser(text).block(0);
}

}  // namespace minke::nginx

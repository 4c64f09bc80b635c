// RE2 has judged the text before this parser sees it, so there are no errors to report. The parser
// finds the structure. For what one class or escape stands for it asks RE2, byte by byte, and so
// needs no tables of its own for \pL, [[:alpha:]] or Latin-1's letter case.

#include "compiler/automaton/syntax.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/base/limits.h"
#include "runtime/base/text.h"
#include "runtime/model/regex.h"

namespace minke::automaton {
namespace {

constexpr size_t kMaxRememberedAtoms = 4096;
constexpr int kMaxNamedClassesInBrackets = 32;
constexpr size_t kMaxCountDigits = 9;  // RE2 takes a longer number for literal text.

// The bytes that a regex of one byte's width matches. Nothing if it is no regex.
std::optional<ByteSet> ask_re2(const std::string& atom) {
  thread_local std::unordered_map<std::string, std::optional<ByteSet>> known;
  if (known.size() > kMaxRememberedAtoms) known.clear();
  const auto [entry, is_new] = known.try_emplace(atom);
  if (!is_new) return entry->second;
  if (const auto regex = Regex::compile(atom)) {
    ByteSet& bytes = entry->second.emplace();
    for (int byte = 1; byte < 256; ++byte) {
      bytes[byte] = regex->matches(std::string(1, static_cast<char>(byte)));
    }
  }
  return entry->second;
}

// The letters that a tree may end with, as bits from 'a'.
struct LastLetters {
  uint32_t small_only = 0;   // Of a class that has the small letter and not the capital.
  uint32_t either_case = 0;  // Of a class that has both and nothing else.
};

LastLetters last_letters(const Syntax& tree) {
  LastLetters letters;
  for (int i = 0; tree.kind == Syntax::Kind::kByte && i < 26; ++i) {
    if (!tree.bytes['a' + i]) continue;
    if (!tree.bytes['A' + i]) letters.small_only |= 1U << i;
    if (tree.bytes['A' + i] && tree.bytes.count() == 2) letters.either_case |= 1U << i;
  }
  for (const Syntax& child : tree.children) {
    if (tree.kind == Syntax::Kind::kSequence && &child != &tree.children.back()) continue;
    const auto [small_only, either_case] = last_letters(child);
    letters.small_only |= small_only;
    letters.either_case |= either_case;
  }
  return letters;
}

// Some versions of RE2 lose the capital when they merge the ends of `a|[aA]` into one class.
bool may_lose_capital(const Syntax& choice) {
  if (choice.children.size() < 2) return false;
  const LastLetters letters = last_letters(choice);
  return (letters.small_only & letters.either_case) != 0;
}

class RegexParser {
 public:
  explicit RegexParser(std::string_view text) : rest_(text) {}

  std::optional<Syntax> parse() {
    Syntax tree = choice();
    if (gave_up_ || !rest_.empty()) return std::nullopt;
    return tree;
  }

 private:
  using Kind = Syntax::Kind;
  using Items = std::vector<Syntax>;
  struct Flags {
    bool ignore_case = false, multi_line = false, dot_takes_newline = true;
  };

  bool eat(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void give_up() {
    gave_up_ = true;
    rest_ = {};
  }

  Syntax choice() {
    Syntax tree{.kind = Kind::kChoice};
    do {
      Items& items = tree.children.emplace_back().children;
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') item(items);
    } while (eat("|"));
    if (may_lose_capital(tree)) give_up();
    return tree;
  }

  void item(Items& items) {
    if (repetition(items)) return;
    if (eat("(")) return group(items);
    if (eat("\\Q")) return quotation(items);
    if (const auto found = assertion()) {
      items.push_back({.kind = Kind::kAssertion, .assertion = *found});
    } else {
      items.push_back({.kind = Kind::kByte, .bytes = atom()});
    }
  }

  bool repetition(Items& items) {
    const auto bounds = repeat_bounds();
    if (!bounds) return false;
    eat("?");
    // Flag groups let repetitions pile up without brackets: a*(?i)*(?i)*
    int height = 0;
    for (const Syntax* tree = items.empty() ? nullptr : &items.back();
         tree && tree->kind == Kind::kRepeat; tree = tree->children.data()) {
      ++height;
    }
    if (items.empty() || height > 2) {
      give_up();
      return true;
    }
    Syntax repeat{.kind = Kind::kRepeat, .min = bounds->first, .max = bounds->second};
    repeat.children.push_back(std::move(items.back()));
    items.back() = std::move(repeat);
    return true;
  }

  std::optional<std::pair<int, int>> repeat_bounds() {
    if (eat("*")) return {{0, Syntax::kUnbounded}};
    if (eat("+")) return {{1, Syntax::kUnbounded}};
    if (eat("?")) return {{0, 1}};
    const std::string_view before = rest_;
    if (const auto min = eat("{") ? count() : std::nullopt) {
      if (eat("}")) return {{*min, *min}};
      if (eat(",}")) return {{*min, Syntax::kUnbounded}};
      const auto max = eat(",") ? count() : std::nullopt;
      if (max && eat("}")) return {{*min, *max}};
    }
    rest_ = before;
    return std::nullopt;
  }

  std::optional<int> count() {
    const std::string_view digits = take(rest_.find_first_not_of("0123456789"));
    if (digits.size() > kMaxCountDigits || (digits.size() > 1 && digits[0] == '0')) return {};
    return parse_integer<int>(digits);
  }

  void group(Items& items) {
    const Flags outer = flags_;
    if (eat("?P<") || eat("?<")) {
      take(rest_.find('>') + 1);
    } else if (eat("?")) {
      set_flags(take(rest_.find_first_of(":)")));
      if (take(1) == ")") return;  // They hold to the end of the group around.
    }
    if (++depth_ > kMaxNesting) return give_up();
    items.push_back(choice());
    --depth_;
    eat(")");
    flags_ = outer;
  }

  void set_flags(std::string_view letters) {
    bool value = true;
    for (const char letter : letters) {
      if (letter == '-') value = false;
      if (letter == 'i') flags_.ignore_case = value;
      if (letter == 'm') flags_.multi_line = value;
      if (letter == 's') flags_.dot_takes_newline = value;
    }
  }

  void quotation(Items& items) {
    for (const char byte : take(rest_.find("\\E"))) {
      items.push_back({.kind = Kind::kByte, .bytes = literal(byte)});
    }
    eat("\\E");
  }

  std::optional<Assertion> assertion() {
    if (eat("^")) return flags_.multi_line ? Assertion::kLineStart : Assertion::kTextStart;
    if (eat("$")) return flags_.multi_line ? Assertion::kLineEnd : Assertion::kTextEnd;
    if (eat("\\A")) return Assertion::kTextStart;
    if (eat("\\z")) return Assertion::kTextEnd;
    if (eat("\\b")) return Assertion::kWordBoundary;
    if (eat("\\B")) return Assertion::kNoWordBoundary;
    return std::nullopt;
  }

  ByteSet atom() {
    if (eat(".")) return ByteSet().set().reset(0).set('\n', flags_.dot_takes_newline);
    if (rest_[0] == '[') return brackets();
    if (rest_[0] != '\\') return literal(take(1)[0]);
    const auto bytes = meaning(take(escape_length()));
    if (!bytes) give_up();
    return bytes.value_or(ByteSet());
  }

  ByteSet literal(char c) const {
    const auto byte = static_cast<uint8_t>(c);
    if (!flags_.ignore_case) return ByteSet().set(byte);
    return meaning(fmt::format("\\x{:02x}", byte)).value();
  }

  size_t escape_length() const {
    const char kind = rest_.size() > 1 ? rest_[1] : '\0';
    if (kind == 'x' || kind == 'p' || kind == 'P') {
      if (rest_.substr(2).starts_with('{')) return rest_.find('}') + 1;
      return kind == 'x' ? 4 : 3;
    }
    if (is_digit(kind)) return std::min<size_t>(rest_.find_first_not_of("01234567", 1), 4);
    return 2;
  }

  // A class ends at the first bracket that makes it whole.
  ByteSet brackets() {
    int tries = 0;
    for (size_t end = 1; end < rest_.size() && tries <= kMaxNamedClassesInBrackets; ++end) {
      if (rest_[end] == '\\') {
        ++end;
      } else if (rest_[end] == ']') {
        ++tries;
        if (const auto bytes = meaning(rest_.substr(0, end + 1))) {
          take(end + 1);
          return *bytes;
        }
      }
    }
    give_up();
    return {};
  }

  std::optional<ByteSet> meaning(std::string_view text) const {
    return ask_re2(std::string(flags_.ignore_case ? "(?i)" : "").append(text));
  }

  std::string_view rest_;
  Flags flags_;
  int depth_ = 0;
  bool gave_up_ = false;
};

}  // namespace

std::optional<Syntax> parse_regex(std::string_view text) {
  if (!Regex::compile(text)) return std::nullopt;
  return RegexParser(text).parse();
}

}  // namespace minke::automaton

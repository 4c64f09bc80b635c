#include "runtime/artifact/dfa_table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <vector>

namespace minke {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(TableNode) == 12);

constexpr size_t kTableWord = sizeof(uint32_t);

template <typename T>
T read_unaligned(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct NodeView : TableNode {
  explicit NodeView(const char* bytes)
      : TableNode(read_unaligned<TableNode>(bytes)), exits(bytes + sizeof(TableNode)) {}

  size_t exit_count() const { return size_t{last_exit} + 1; }
  uint32_t exit(size_t i) const { return read_unaligned<uint32_t>(exits + i * kTableWord); }
  std::string_view run() const { return {exits + exit_count() * kTableWord, run_length}; }
  std::span<const uint8_t> choices() const {
    return {reinterpret_cast<const uint8_t*>(run().end()), span};
  }
  size_t size() const {
    const size_t words = exit_count() + (run_length + span + kTableWord - 1) / kTableWord;
    return sizeof(TableNode) + words * kTableWord;
  }

  const char* exits;
};

uint32_t answer_of_exit(uint32_t exit) { return exit == kNoMatch ? exit : exit & ~kAnswerBit; }

class TableCheck {
 public:
  TableCheck(std::string_view table, uint32_t route_count)
      : table_(table), route_count_(route_count), starts_node_(table.size() / kTableWord) {}

  bool passes() {
    if (table_.empty() || table_.size() % kTableWord != 0 || !find_nodes()) return false;
    for (size_t at = kTableWord; at < table_.size();) {
      const NodeView node(&table_[at]);
      if (!is_node(node)) return false;
      at += node.size();
    }
    return is_exit(read_unaligned<uint32_t>(table_.data()));
  }

 private:
  bool find_nodes() {
    size_t at = kTableWord;
    while (at + sizeof(TableNode) <= table_.size()) {
      starts_node_[at / kTableWord] = true;
      at += NodeView(&table_[at]).size();
    }
    return at == table_.size();
  }

  bool is_node(const NodeView& node) const {
    for (size_t i = 0; i < node.exit_count(); ++i) {
      if (!is_exit(node.exit(i))) return false;
    }
    return is_answer(node.on_miss) && is_answer(node.at_end) && !node.run().contains('\0') &&
           std::ranges::all_of(node.choices(), [&](uint8_t i) { return i <= node.last_exit; });
  }

  bool is_answer(uint32_t answer) const { return answer == kNoMatch || answer < route_count_; }

  bool is_exit(uint32_t exit) const {
    if (exit & kAnswerBit) return is_answer(answer_of_exit(exit));
    return exit < starts_node_.size() && starts_node_[exit];
  }

  std::string_view table_;
  uint32_t route_count_;
  std::vector<bool> starts_node_;
};

}  // namespace

bool is_valid_table(std::string_view table, uint32_t route_count) {
  return TableCheck(table, route_count).passes();
}

uint32_t run_table(std::string_view table, const char* path) {
  auto exit = read_unaligned<uint32_t>(table.data());
  while (!(exit & kAnswerBit)) {
    const NodeView node(table.data() + exit * kTableWord);
    for (const char expected : node.run()) {
      if (*path++ != expected) return node.on_miss;
    }
    const auto byte = static_cast<uint8_t>(*path++);
    if (byte == 0) return node.at_end;
    const size_t choice = size_t{byte} - node.low;
    exit = node.exit(choice < node.span ? node.choices()[choice] : 0);
  }
  return answer_of_exit(exit);
}

}  // namespace minke

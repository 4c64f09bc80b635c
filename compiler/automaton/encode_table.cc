#include <algorithm>
#include <cstring>

#include "compiler/automaton/steps.h"
#include "runtime/artifact/dfa_table.h"

namespace minke::automaton {
namespace {

class TableWriter {
 public:
  std::string write(const Steps& steps) {
    append_exit(steps.start);
    std::vector<uint32_t> positions;
    for (const Step& step : steps.steps) {
      positions.push_back(bytes_.size() / sizeof(uint32_t));
      append_node(step);
    }
    for (const auto& [offset, step] : links_) {
      std::memcpy(&bytes_[offset], &positions[step], sizeof(uint32_t));
    }
    return std::move(bytes_);
  }

 private:
  template <typename T>
  void append(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  void append_exit(Exit exit) {
    if (!exit.is_answer) links_.emplace_back(bytes_.size(), exit.value);
    append(exit.value | kAnswerBit);
  }

  void append_node(const Step& step) {
    // The last branch needs no choices, nor does the first if it goes the same way.
    std::vector<Exit> exits = {step.branches.back().exit};
    auto listed = std::span(step.branches).first(step.branches.size() - 1);
    if (!listed.empty() && listed[0].exit == exits[0]) listed = listed.subspan(1);
    std::string choices;
    for (const auto& [first, last, exit] : listed) {
      const size_t choice = std::ranges::find(exits, exit) - exits.begin();
      if (choice == exits.size()) exits.push_back(exit);
      choices.append(last - first + 1, static_cast<char>(choice));
    }
    append(TableNode{.run_length = static_cast<uint8_t>(step.run.size()),
                     .low = listed.empty() ? uint8_t{0} : listed[0].first,
                     .span = static_cast<uint8_t>(choices.size()),
                     .last_exit = static_cast<uint8_t>(exits.size() - 1),
                     .on_miss = step.on_miss,
                     .at_end = step.at_end});
    for (const Exit exit : exits) append_exit(exit);
    bytes_.append(step.run).append(choices);
    bytes_.append(-bytes_.size() % sizeof(uint32_t), '\0');
  }

  std::string bytes_;
  std::vector<std::pair<size_t, uint32_t>> links_;  // Where a step's position belongs.
};

}  // namespace

std::string encode_table(const Steps& steps) { return TableWriter().write(steps); }

}  // namespace minke::automaton

#include "compiler/codegen/pieces.h"

#include <algorithm>
#include <deque>
#include <map>

#include "compiler/codegen/ir_text.h"
#include "compiler/codegen/layout.h"

namespace minke::codegen {
namespace {

using automaton::Exit;
using automaton::Step;

static_assert(automaton::kMaxRun + 16 <= kPathPadding);

// Up to this many tests, a last step computes its answer and risks no mispredicted branch.
constexpr size_t kMaxSelects = 3;

// The way on from a step, once any loop is done: the usual exit, and the bytes that take another.
struct Dispatch {
  Exit usual;
  std::vector<Step::Branch> others;
  std::vector<ByteRange> loop;

  Dispatch(const Step& step, uint32_t number) : usual{true, step.at_end} {
    others.push_back({0, 0, usual});
    std::map<Exit, int> widths = {{usual, 1}};
    for (const Step::Branch& branch : step.branches) {
      if (is_byte_loop(step, number, branch.exit)) {
        loop.push_back({branch.first, branch.last});
        continue;
      }
      others.push_back(branch);
      const int width = widths[branch.exit] += branch.last - branch.first + 1;
      if (width > widths[usual]) usual = branch.exit;
    }
    std::erase_if(others, [&](const Step::Branch& branch) { return branch.exit == usual; });
  }

  bool is_simple_answer() const {
    return usual.is_answer && others.size() <= kMaxSelects &&
           std::ranges::all_of(others, [](const auto& branch) { return branch.exit.is_answer; });
  }
};

class PieceWriter {
 public:
  PieceWriter(const std::vector<Step>& steps, const Layout& layout, uint32_t number)
      : steps_(steps), layout_(layout), number_(number) {}

  Piece write() {
    for (const uint32_t step : layout_.pieces[number_]) write_function(step);
    for (size_t i = 0; i < piece_.far.size(); ++i) ir_.line("declare hidden i32 @far{}(ptr)", i);
    ir_.line("@answers = external hidden constant i32");
    ir_.line("declare i64 @llvm.cttz.i64(i64, i1)");
    piece_.ir = ir_.take();
    return std::move(piece_);
  }

 private:
  // A block that is still to be written.
  struct Block {
    std::string label;
    Exit exit;
    Cursor at;
  };

  void write_function(uint32_t step) {
    ir_.line("define hidden i32 @f{}(ptr %path) nounwind {{", layout_.function_of_step[step]->function);
    answer_labels_.clear();
    ir_.begin_block("start");
    write_step(step, {"%path"});
    for (; !blocks_.empty(); blocks_.pop_front()) write_block(blocks_.front());
    ir_.line("}}");
  }

  void write_block(const Block& block) {
    ir_.begin_block(block.label);
    if (block.exit.is_answer) return write_return(answer(block.exit.value));
    if (!layout_.function_of_step[block.exit.value]) return write_step(block.exit.value, block.at);
    const Value argument = ir_.address(block.at);
    ir_.line("ret i32 {}", ir_.let("musttail call i32 {}(ptr {})", callee(block.exit.value), argument));
  }

  void write_step(uint32_t number, Cursor at) {
    const Step& step = steps_[number];
    const Dispatch dispatch(step, number);
    const Value has_run = step.run.empty() ? "" : ir_.has_text(at, step.run);
    at = at + step.run.size();
    if (!dispatch.loop.empty()) at = ir_.skip(at, dispatch.loop);
    if (dispatch.is_simple_answer()) {
      const Value result = select_answer(dispatch, at);
      return write_return(has_run.empty() ? result : select(has_run, result, answer(step.on_miss)));
    }
    if (!has_run.empty()) {
      const std::string next = ir_.fresh_name();
      ir_.line("br i1 {}, label %{}, label %{}", has_run, next, label_for({true, step.on_miss}, at));
      ir_.begin_block(next);
    }
    write_switch(dispatch, at);
  }

  Value select(const Value& condition, const Value& then, const Value& otherwise) {
    return ir_.let("select i1 {}, i32 {}, i32 {}", condition, then, otherwise);
  }

  Value select_answer(const Dispatch& dispatch, const Cursor& at) {
    Value result = answer(dispatch.usual.value);
    const Value byte = ir_.load_byte(at);
    for (const auto& [first, last, exit] : dispatch.others) {
      const Value is_taken = ir_.is_in(byte, {first, last});
      result = select(is_taken, answer(exit.value), result);
    }
    return result;
  }

  void write_switch(const Dispatch& dispatch, const Cursor& at) {
    const Value byte = ir_.load_byte(at);
    ir_.line("switch i8 {}, label %{} [", byte, label_for(dispatch.usual, at + 1));
    std::map<Exit, std::string> labels;
    for (const auto& [first, last, exit] : dispatch.others) {
      std::string& label = labels[exit];
      if (label.empty()) label = label_for(exit, at + 1);
      for (int value = first; value <= last; ++value) ir_.line("i8 {}, label %{}", value, label);
    }
    ir_.line("]");
  }

  std::string label_for(Exit exit, const Cursor& at) {
    std::string unshared;
    std::string& label = exit.is_answer ? answer_labels_[exit.value] : unshared;
    if (label.empty()) {
      label = ir_.fresh_name();
      blocks_.push_back({label, exit, at});
    }
    return label;
  }

  // One new route renumbers all after it. So where there are other pieces, a piece numbers its
  // answers by itself, and looks the real ones up.
  bool has_own_numbers() const { return layout_.pieces.size() > 1; }

  Value answer(uint32_t route) {
    if (!has_own_numbers()) return std::to_string(route);
    const auto [entry, is_new] = own_numbers_.try_emplace(route, piece_.answers.size());
    if (is_new) piece_.answers.push_back(route);
    return std::to_string(entry->second);
  }

  void write_return(Value result) {
    if (has_own_numbers()) {
      const Value index = ir_.let("zext i32 {} to i64", result);
      result = ir_.let("load i32, ptr {}", ir_.let("getelementptr i32, ptr @answers, i64 {}", index));
    }
    ir_.line("ret i32 {}", result);
  }

  std::string callee(uint32_t step) {
    const FunctionRef function = *layout_.function_of_step[step];
    if (function.piece == number_) return fmt::format("@f{}", function.function);
    const auto [entry, is_new] = far_numbers_.try_emplace(step, piece_.far.size());
    if (is_new) piece_.far.push_back(function);
    return fmt::format("@far{}", entry->second);
  }

  const std::vector<Step>& steps_;
  const Layout& layout_;
  uint32_t number_;
  Piece piece_;
  IrText ir_;
  std::map<uint32_t, size_t> own_numbers_, far_numbers_;

  // Of the function in hand.
  std::deque<Block> blocks_;
  std::map<uint32_t, std::string> answer_labels_;
};

}  // namespace

std::vector<Piece> to_pieces(const automaton::Steps& steps) {
  if (steps.start.is_answer) {
    return {{fmt::format("define hidden i32 @f0(ptr) nounwind {{ ret i32 {} }}\n", steps.start.value)}};
  }
  const Layout layout = lay_out(steps.steps);
  std::vector<Piece> pieces;
  pieces.reserve(layout.pieces.size());
  for (uint32_t number = 0; number < layout.pieces.size(); ++number) {
    pieces.push_back(PieceWriter(steps.steps, layout, number).write());
  }
  return pieces;
}

}  // namespace minke::codegen

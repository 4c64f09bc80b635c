#include "compiler/codegen/pieces.h"

#include <algorithm>
#include <deque>
#include <map>

#include "compiler/codegen/byte_switch.h"
#include "compiler/codegen/ir_text.h"
#include "compiler/codegen/layout.h"

namespace minke::codegen {
namespace {

using automaton::Exit;
using automaton::Step;

static_assert(2 * kWordBytes + automaton::kMaxRun <= kPathPadding);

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
  // Text that must come next, or the answer is `miss`.
  struct Guard {
    std::string text;
    uint32_t miss = kNoMatch;
  };

  // A block that is still to be written.
  struct Block {
    std::string label;
    Exit exit;
    Cursor at;
    Guard guard;
  };

  void write_function(uint32_t step) {
    ir_.line("define hidden i32 @f{}(ptr %path) nounwind {{",
             layout_.function_of_step[step]->function);
    answer_labels_.clear();
    ir_.begin_block("start");
    write_step(step, {"%path"}, {});
    for (; !blocks_.empty(); blocks_.pop_front()) write_block(blocks_.front());
    ir_.line("}}");
  }

  void write_block(const Block& block) {
    const auto& [label, exit, start, guard] = block;
    ir_.begin_block(label);
    if (!exit.is_answer && !layout_.function_of_step[exit.value]) {
      return write_step(exit.value, start, guard);
    }
    const Cursor at = write_guard(start, guard);
    if (exit.is_answer) return write_return(answer(exit.value));
    const Value argument = ir_.address(at);
    ir_.line("ret i32 {}", ir_.let("musttail call i32 {}(ptr {})", callee(exit.value), argument));
  }

  Cursor write_guard(const Cursor& at, const Guard& guard) {
    if (guard.text.empty()) return at;
    const Value holds = ir_.has_text(at, guard.text);
    const std::string next = ir_.fresh_name();
    ir_.line("br i1 {}, label %{}, label %{}", holds, next, label_for({true, guard.miss}, at));
    ir_.begin_block(next);
    return at + guard.text.size();
  }

  void write_step(uint32_t number, Cursor at, Guard guard) {
    const Step& step = steps_[number];
    if (!step.extends_text(guard.miss)) {
      at = write_guard(at, guard);
      guard = {.miss = step.on_miss};
    }
    guard.text += step.run;
    const ByteSwitch dispatch(step, number);
    if (dispatch.is_simple_answer() && dispatch.loop.empty() && !guard.text.empty()) {
      const Value result = select_answer(dispatch, at + guard.text.size());
      const Value holds = ir_.has_text(at, guard.text);
      return write_return(select(holds, result, answer(guard.miss)));
    }
    at = write_guard(at, guard);
    write_dispatch(dispatch, dispatch.loop.empty() ? at : ir_.skip(at, dispatch.loop));
  }

  void write_dispatch(const ByteSwitch& dispatch, const Cursor& at) {
    if (dispatch.is_simple_answer()) return write_return(select_answer(dispatch, at));
    if (const auto by_word = dispatch_by_word(dispatch, steps_, layout_)) {
      return write_word_switch(*by_word, dispatch.usual, at);
    }
    std::map<Exit, std::string> labels;
    std::vector<Case> cases;
    for (const auto& [first, last, exit] : dispatch.others) {
      std::string& label = labels[exit];
      if (label.empty()) label = label_for(exit, at + 1);
      cases.push_back({first, last, label});
    }
    const Value byte = ir_.load_byte(at);
    ir_.branch_on(byte, cases, label_for(dispatch.usual, at + 1));
  }

  void write_word_switch(const WordDispatch& dispatch, Exit miss, const Cursor& at) {
    std::vector<Case> cases;
    for (const auto& [text, exit, slot] : dispatch.candidates) {
      blocks_.push_back({ir_.fresh_name(), exit, at, {text, miss.value}});
      cases.push_back({slot, slot, blocks_.back().label});
    }
    const Value word = ir_.let("load i64, ptr {}, align 1", ir_.address(at));
    const Value product = ir_.let("mul i64 {}, {}", word, dispatch.multiplier);
    const Value slot =
        ir_.let("trunc i64 {} to i32", ir_.let("lshr i64 {}, {}", product, dispatch.shift));
    ir_.branch_on(slot, cases, label_for(miss, at));
  }

  Value select(const Value& condition, const Value& then, const Value& otherwise) {
    return ir_.let("select i1 {}, i32 {}, i32 {}", condition, then, otherwise);
  }

  Value select_answer(const ByteSwitch& dispatch, const Cursor& at) {
    Value result = answer(dispatch.usual.value);
    const Value byte = ir_.load_byte(at);
    for (const auto& [first, last, exit] : dispatch.others) {
      const Value is_taken = ir_.is_in(byte, first, last);
      result = select(is_taken, answer(exit.value), result);
    }
    return result;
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
      result =
          ir_.let("load i32, ptr {}", ir_.let("getelementptr i32, ptr @answers, i64 {}", index));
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
    return {
        {fmt::format("define hidden i32 @f0(ptr) nounwind {{ ret i32 {} }}\n", steps.start.value)}};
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

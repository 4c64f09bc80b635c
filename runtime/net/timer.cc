#include "runtime/net/timer.h"

namespace minke::net {

void Timers::fire_due() {
  while (next() <= now_) {
    Timer& timer = *heap_.front().timer;
    if (timer.running() && timer.deadline_ > now_) {
      settle(0, {timer.deadline_, &timer});
      continue;
    }
    erase(timer);
    if (!timer.running()) continue;
    timer.stop();
    timer.callback_();
  }
}

void Timers::insert(Timer& timer) {
  heap_.emplace_back();
  settle(heap_.size() - 1, {timer.deadline_, &timer});
}

void Timers::erase(Timer& timer) {
  const HeapNode last = heap_.back();
  heap_.pop_back();
  if (last.timer != &timer) settle(timer.index_, last);
  timer.index_ = Timer::kNowhere;
}

// Fills the hole at `index` with `node`, moving it up or down to its place.
void Timers::settle(size_t index, HeapNode node) {
  for (; index > 0 && node.time < heap_[(index - 1) / 2].time; index = (index - 1) / 2) {
    put(index, heap_[(index - 1) / 2]);
  }
  for (size_t child = 2 * index + 1; child < heap_.size(); child = 2 * index + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].time < heap_[child].time) ++child;
    if (heap_[child].time >= node.time) break;
    put(index, heap_[child]);
    index = child;
  }
  put(index, node);
}

void Timers::put(size_t index, HeapNode node) {
  heap_[index] = node;
  node.timer->index_ = index;
}

}  // namespace minke::net

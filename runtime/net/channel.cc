#include "runtime/net/channel.h"

namespace minke::net {

void Channel::pause() {
  resume_task_.unlink();
  if (std::exchange(paused_, true) || closed_) return;
  update_reading();
}

// The pause lasts until what was kept has been offered. A read before that could bring more than
// the handler takes, each time round.
void Channel::resume() {
  if (paused_) loop_.defer(resume_task_);
}

void Channel::catch_up() {
  paused_ = false;
  input_.consume(offer(input_.view()));
  report_end();
  if (!closed_) update_reading();
}

void Channel::shutdown() {
  shutting_down_ = true;
  flush_soon();
}

void Channel::flush_unless_closed() {
  if (closed_) return output_.clear();
  flush();
}

void Channel::finish(bool abortive) {
  if (!std::exchange(closed_, true)) release(abortive);
}

void Channel::receive(std::string_view bytes) {
  if (!input_.empty()) {
    input_.append(bytes);
    input_.consume(offer(input_.view()));
    return;
  }
  bytes.remove_prefix(offer(bytes));
  if (!bytes.empty() && !closed_) input_.append(bytes);
}

size_t Channel::offer(std::string_view bytes) {
  size_t taken = 0;
  while (taken < bytes.size() && !paused_ && !closed_) {
    const ChannelHandler* const asked = handler_;
    const size_t count = handler_->on_bytes(bytes.substr(taken));
    if (count == 0 && handler_ == asked) break;
    taken += count;
  }
  return taken;
}

void Channel::receive_end(bool clean) {
  if (end_ != End::kNone) return;
  end_ = clean ? End::kClean : End::kBroken;
  report_end();
}

void Channel::report_end() {
  if (paused_ || closed_) return;
  if (end_ == End::kBroken) return report_failure();
  if (end_ != End::kClean) return;
  end_ = End::kReported;
  handler_->on_eof();
}

void Channel::report_failure() {
  if (closed_) return;
  close();
  handler_->on_failure();
}

void Channel::report_drained() {
  full_ = false;
  if (!closed_) handler_->on_drained();
}

void Channel::report_connected() {
  if (!closed_) handler_->on_connected();
}

}  // namespace minke::net

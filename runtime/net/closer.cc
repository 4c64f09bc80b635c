#include "runtime/net/closer.h"

namespace minke::net {
namespace {

constexpr std::chrono::seconds kLingerSilence{2};
constexpr std::chrono::seconds kLongestLinger{10};

constinit thread_local size_t closer_count = 0;

class Closer final : public Resident, private ChannelHandler, public Recycled {
 public:
  Closer(Loop& loop, ChannelPtr channel, Ending ending, Duration patience)
      : Resident(loop), channel_(std::move(channel)), patience_(patience), ending_(ending) {
    channel_->set_handler(*this);
    channel_->resume();
    if (ending == Ending::kAbort) {
      channel_->output();
    } else {
      channel_->shutdown();
    }
    timer_.start(patience);
    ++closer_count;
  }

  ~Closer() override {
    end_channel();
    --closer_count;
  }

  bool evict() override {
    if (lingering()) finish();
    return retired();
  }

  Holding holding() const override { return {.bytes = channel_->output_memory()}; }
  void shed() override { finish(); }

 private:
  bool lingering() const { return linger_end_ != kNever; }

  size_t on_bytes(std::string_view bytes) override {
    if (lingering() && loop().now() < linger_end_) timer_.start(kLingerSilence);
    return bytes.size();
  }

  void on_eof() override {
    if (lingering()) return finish();
    if (ending_ == Ending::kLinger) ending_ = Ending::kClose;
  }

  void on_drained() override {
    if (ending_ != Ending::kLinger) return finish();
    linger_end_ = loop().now() + kLongestLinger;
    timer_.start(kLingerSilence);
  }

  void on_failure() override { finish(); }

  void on_timeout() {
    const bool reading =
        channel_->delivering() && loop().now() < channel_->last_taken() + patience_;
    reading ? timer_.start(kLingerSilence) : finish();
  }

  void end_channel() {
    ending_ == Ending::kAbort || channel_->unwritten() > 0 ? channel_->abort() : channel_->close();
  }

  void finish() {
    end_channel();
    timer_.stop();
    retire();
  }

  ChannelPtr channel_;
  Duration patience_;
  Ending ending_;
  Time linger_end_ = kNever;
  Timer timer_{loop().timers(), Callback::to<&Closer::on_timeout>(this)};
};

}  // namespace

void close_after_writing(Loop& loop, ChannelPtr channel, Ending ending, Duration patience) {
  spawn<Closer>(loop, std::move(channel), ending, patience);
}

bool is_closing_any() { return closer_count > 0; }

}  // namespace minke::net

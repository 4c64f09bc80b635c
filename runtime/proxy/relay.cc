#include "runtime/proxy/relay.h"

#include <optional>

#include "runtime/net/closer.h"
#include "runtime/net/socket.h"
#include "runtime/proxy/backend_call.h"

namespace minke::proxy {
namespace {

class Relay final : public BackendCall {
 public:
  Relay(const WorkerContext& context, net::ChannelPtr client, const net::Address& client_address,
        RoutePtr stream)
      : BackendCall(context, std::move(stream), /*idempotent=*/true, record_.last_try,
                    record_.tries),
        all_hops_(context.shared.relay_hops),
        hops_(all_hops_.of(client_address)),
        record_{.route = &route().label, .client = client_address, .start = loop().now()} {
    client_.channel = std::move(client);
    client_.channel->set_handler(client_);
    client_.channel->pause();
    observer().on_relay_start(record_);
    hops_ < kMaxGatewayHops ? start_try() : finish(Cause::kLoop);
  }

  // The gateway has stopped, and neither peer may take that for the other's end.
  ~Relay() override {
    abort_both();
    if (!retired()) finish(Cause::kShutdown);
  }

  net::Holding holding() const override {
    net::Holding held = standing(record_.start);
    for (const Side* side : {&client_, &backend_}) {
      if (!side->channel) continue;
      held.sockets += 1;
      held.bytes += side->channel->output_memory();
    }
    return held;
  }

  void shed() override {
    abort_both();
    finish(Cause::kOverloaded);
  }

 private:
  struct Side final : net::ChannelHandler {
    Side(Relay& owner, Side& opposite, uint64_t& counter)
        : self(owner), other(opposite), bytes_read(counter) {}

    size_t on_bytes(std::string_view bytes) override {
      other.channel->write(bytes);
      on_shortcut(bytes.size());
      return bytes.size();
    }

    net::Shortcut shortcut() override { return {other.channel.get(), UINT64_MAX}; }

    void on_shortcut(size_t count) override {
      bytes_read += count;
      self.note_progress();
      if (other.channel->congested()) channel->pause();
    }

    void on_eof() override {
      ended = true;
      other.channel->shutdown();
      if (other.ended) self.finish(Cause::kNone);
    }

    void on_drained() override {
      if (self.connected_) other.channel->resume();
    }
    void on_connected() override { self.on_connected(); }
    void on_failure() override { self.on_failure(*this); }

    Relay& self;
    Side& other;
    uint64_t& bytes_read;
    net::ChannelPtr channel;
    bool ended = false;
  };

  tls::Offer offer() const override { return tls::Offer::kNothing; }

  void on_dialled(const Fd& socket) override {
    mark_.emplace(all_hops_, net::local_address(socket.get()), hops_ + 1);
  }

  // Runs after the turn in which the last try failed, so its channel can go.
  void adopt(Target& /*target*/, net::ChannelPtr channel) override {
    backend_.channel = std::move(channel);
    backend_.channel->set_handler(backend_);
  }

  void abort_both() {
    for (const Side* side : {&client_, &backend_}) {
      if (side->channel) side->channel->abort();
    }
  }

  void on_connected() {
    mark_connected();
    mark_answered();
    connected_ = true;
    client_.channel->resume();
  }

  void on_failure(const Side& side) {
    if (&side == &client_) return finish(Cause::kClientGone);
    connected_ ? finish(Cause::kBackendReset) : fail_try(Cause::kConnectFailed, true);
  }

  void on_timeout(Cause cause) override { fail_try(cause, true); }
  void give_up(Cause cause) override { finish(cause); }

  void close_try() override {
    if (!connected_ && backend_.channel) backend_.channel->close();
    observer().on_relay_try_end(record_);
  }

  // A reset on one side becomes a reset on the other.
  void finish(Cause cause) {
    end_try(cause);
    const auto ending = cause == Cause::kNone ? net::Ending::kClose : net::Ending::kAbort;
    for (Side* side : {&client_, &backend_}) {
      if (!side->channel || side->channel->closed()) continue;
      net::close_after_writing(loop(), std::move(side->channel), ending, limits().body_timeout);
    }
    record_.cause = cause;
    record_.end = loop().now();
    observer().on_relay_end(record_);
    retire();
  }

  RelayHops& all_hops_;
  uint32_t hops_;
  std::optional<RelayHops::Mark> mark_;
  RelayRecord record_;
  Side client_{*this, backend_, record_.request_bytes};
  Side backend_{*this, client_, record_.response_bytes};
  bool connected_ = false;
};

}  // namespace

void start_relay(const WorkerContext& context, net::ChannelPtr client,
                 const net::Address& client_address, RoutePtr route) {
  net::spawn<Relay>(context, std::move(client), client_address, std::move(route));
}

}  // namespace minke::proxy

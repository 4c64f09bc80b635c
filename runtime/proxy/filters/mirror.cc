// Copies a request to another backend. The original never waits for its copy, and learns nothing of
// it: a copy that falls behind, or for which there is no room, is dropped.
#include <algorithm>

#include "runtime/proxy/backend_call.h"
#include "runtime/proxy/backend_failure.h"
#include "runtime/proxy/exchange.h"
#include "runtime/proxy/filters/filter.h"
#include "runtime/proxy/held_request.h"
#include "runtime/proxy/random.h"

namespace minke::proxy {
namespace {

// Of all workers together. Copies also keep within an eighth of the gateway's sockets and buffers.
constexpr size_t kMaxOpenCopies = 1024;
constexpr size_t kMaxBytesOfCopies = 64 << 20;
constexpr size_t kShareOfCapacity = 8;

constexpr size_t kMaxUnsentBytes = 4 << 20;   // Of one copy.
constexpr size_t kMaxIgnoredBytes = 1 << 20;  // Of its response. Past that, the connection goes.

bool has_room_for_bytes(const SharedState& shared) {
  return shared.mirror_bytes <=
         std::min(kMaxBytesOfCopies, shared.capacity.limits().buffer_bytes / kShareOfCapacity);
}

bool has_room_for_copy(const SharedState& shared) {
  return shared.open_mirrors <
             std::min(kMaxOpenCopies, shared.capacity.limits().sockets / kShareOfCapacity) &&
         shared.capacity.sockets_in_reserve() == 0 && has_room_for_bytes(shared);
}

class Copy final : public BackendCall, http::ResponseHandler {
 public:
  // `handle` points at this for as long as it takes the body.
  Copy(const WorkerContext& context, const RoutePtr& mirror, const Incoming& original,
       const http::RequestHead& head, Copy*& handle)
      : BackendCall(context, mirror, is_idempotent(head.method), try_, try_count_),
        shared_(context.shared),
        request_(head, original.end),
        handle_(&handle),
        start_(loop().now()),
        request_done_(original.end) {
    handle = this;
    ++shared_.open_mirrors;
    charge(request_.memory());
    start_try();
  }

  ~Copy() override {
    if (!retired()) leave();
  }

  void add_data(std::string_view bytes, bool end) {
    if (sent_) {
      backend_->send_data(bytes, end);
      if (request_.body_size() + bytes.size() > kMaxReplayBytes) request_.forget_body();
    }
    request_.add_data(bytes, end);
    request_done_ = end;
    regulate();
  }

  void add_trailers(http::FieldSpan fields) {
    if (sent_) backend_->send_trailers(fields);
    request_.add_trailers(fields);
    request_done_ = true;
    regulate();
  }

  void on_original_end() {
    if (!request_done_) finish(Cause::kClientGone);
  }

  void forget_handle() { handle_ = nullptr; }

  net::Holding holding() const override {
    net::Holding held = standing(start_);
    held.sockets = backend_ != nullptr && try_.version != http::Version::kHttp2 ? 1 : 0;
    held.bytes = charged_;
    return held;
  }

  void shed() override { finish(Cause::kOverloaded); }

 private:
  bool reuse(Target& target, bool fresh) override {
    try_.version = route().backend->version;
    backend_ = target.reuse(try_.version, *this, fresh);
    if (backend_ == nullptr) return false;
    if (backend_->ready()) on_ready();
    return true;
  }

  void adopt(Target& target, net::ChannelPtr channel) override {
    backend_ = target.adopt(std::move(channel), try_.version, *this);
  }

  void on_ready() override {
    mark_connected();
    request_.send(*backend_, request_.head());
    sent_ = true;
    if (request_.body_size() > kMaxReplayBytes) request_.forget_body();
    await_response();
  }

  // The clock starts when the whole request has been handed on, and nothing sets it back.
  void await_response() {
    if (sent_ && request_done_) expect_within(limits().response_timeout, Cause::kResponseTimeout);
  }

  size_t memory() const { return request_.memory() + (sent_ ? backend_->buffered() : 0); }

  void regulate() {
    note_progress();
    charge(memory());
    if (charged_ > kMaxUnsentBytes || (!request_done_ && !has_room_for_bytes(shared_)))
      return finish(Cause::kOverloaded);
    await_response();
  }

  void charge(size_t bytes) { shared_.mirror_bytes += bytes - std::exchange(charged_, bytes); }

  void on_head(const http::ResponseHead& head, bool end) override {
    mark_answered();
    request_.forget_body();
    if (head.status < 200) return;
    try_.status = head.status;
    if (end) finish(Cause::kNone);
  }

  void on_data(std::string_view bytes, bool end) override {
    ignored_ += bytes.size();
    if (end || ignored_ > kMaxIgnoredBytes) finish(Cause::kNone);
  }

  void on_trailers(http::FieldSpan /*fields*/) override { finish(Cause::kNone); }
  void on_drained() override { charge(memory()); }

  void on_reset(http::Failure failure, http::ResetCode /*code*/) override {
    backend_ = nullptr;
    const bool may_repeat = was_unread(failure) || (failure == http::Failure::kStale &&
                                                    is_idempotent(request_.head().method));
    fail_try(cause_of(failure), may_repeat && request_.whole());
  }

  void on_timeout(Cause cause) override { finish(cause); }
  void give_up(Cause cause) override { finish(cause); }

  void close_try() override {
    if (backend_ != nullptr) std::exchange(backend_, nullptr)->release(http::ResetCode::kCancel);
    sent_ = false;
  }

  void finish(Cause cause) {
    end_try(cause);
    const bool dropped = cause == Cause::kOverloaded || cause == Cause::kClientGone;
    observer().on_mirror_end(route().label, try_.status != 0 ? MirrorResult::kAnswered
                                            : dropped        ? MirrorResult::kDropped
                                                             : MirrorResult::kFailed);
    leave();
    retire();
  }

  void leave() {
    if (handle_ != nullptr) *std::exchange(handle_, nullptr) = nullptr;
    charge(0);
    --shared_.open_mirrors;
  }

  SharedState& shared_;
  HeldRequest request_;
  Copy** handle_;
  http::ClientStream* backend_ = nullptr;
  Try try_;
  uint32_t try_count_ = 0;
  net::Time start_;
  size_t charged_ = 0;
  size_t ignored_ = 0;
  bool request_done_;
  bool sent_ = false;  // On this try.
};

class MirrorFilter final : public Filter {
 public:
  MirrorFilter(const WorkerContext& context, const RoutePtr& mirror, const Incoming& request,
               std::string_view upstream_target) {
    http::Fields fields = request.sender.forwarded_fields(request.head);
    const Filters edits = filters_for(*mirror, request);
    for (const FilterPtr& filter : edits) filter->on_request_head(fields);
    std::erase_if(
        fields, [](const http::HeaderField& field) { return field.known == http::Known::kExpect; });
    http::RequestHead head = request.head;
    head.fields = fields;
    head.target = upstream_target;
    head.host = upstream_host(*mirror, head.host);
    net::spawn<Copy>(context, mirror, request, head, copy_);
  }

  ~MirrorFilter() override {
    if (copy_ != nullptr) copy_->forget_handle();
  }

  bool reads_body() const override { return copy_ != nullptr; }

  void on_request_data(std::string_view bytes, bool end) override {
    if (copy_ != nullptr) copy_->add_data(bytes, end);
  }

  void on_request_trailers(http::Fields& fields) override {
    if (copy_ != nullptr) copy_->add_trailers(fields);
  }

  void on_end() override {
    if (copy_ != nullptr) copy_->on_original_end();
  }

 private:
  Copy* copy_ = nullptr;
};

}  // namespace

FilterPtr mirror_filter(const WorkerContext& context, const LiveMirror& mirror,
                        const Incoming& request, std::string_view upstream_target) {
  if (random_below(mirror.denominator) >= mirror.numerator) return nullptr;
  // A tunnel has no end to wait for, and NTLM would lend the client's identity to a shared
  // connection.
  const bool is_copiable =
      request.head.upgrade.empty() && !http::authenticates_connection(request.head.fields);
  if (is_copiable && mirror.route->has_endpoints() && has_room_for_copy(context.shared))
    return std::make_unique<MirrorFilter>(context, mirror.route, request, upstream_target);
  context.observer.on_mirror_end(mirror.route->label, mirror.route->has_endpoints()
                                                          ? MirrorResult::kDropped
                                                          : MirrorResult::kFailed);
  return nullptr;
}

}  // namespace minke::proxy

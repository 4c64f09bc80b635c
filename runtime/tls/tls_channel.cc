// TLS as a channel over a channel. OpenSSL reads from the bytes that the socket hands over, and
// writes into the socket's output; it never touches a descriptor.

#include "runtime/tls/tls_channel.h"

#include <array>

namespace minke::tls {
namespace {

constexpr size_t kRecordBytes = 16 << 10;

// Follows the boundaries of incoming records, which OpenSSL does not tell.
class RecordTracker {
 public:
  bool within_record() const { return header_seen_ > 0 || body_left_ > 0; }

  void follow(std::string_view bytes) {
    constexpr size_t kHeaderBytes = 5;  // The last two are the length.
    for (size_t taken = 0; !bytes.empty(); bytes.remove_prefix(taken)) {
      taken = std::min<size_t>(body_left_, bytes.size());
      body_left_ -= taken;
      if (taken > 0) continue;
      taken = 1;
      length_ = static_cast<uint16_t>(length_ << 8 | static_cast<uint8_t>(bytes[0]));
      header_seen_ = (header_seen_ + 1) % kHeaderBytes;
      if (header_seen_ == 0) body_left_ = length_;
    }
  }

 private:
  uint16_t length_ = 0;
  uint16_t body_left_ = 0;
  uint8_t header_seen_ = 0;
};

class TlsChannel final : public net::Channel, net::ChannelHandler {
 public:
  TlsChannel(net::Loop& loop, net::ChannelPtr socket, Owner<SSL> ssl, FaultListener on_fault)
      : Channel(loop),
        socket_(std::move(socket)),
        ssl_(std::move(ssl)),
        on_fault_(std::move(on_fault)),
        dialled_(SSL_is_server(ssl_.get()) == 0) {
    BIO* const bio = BIO_new(bio_method());
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl_.get(), bio, bio);
    socket_->set_handler(*this);
  }

  // Small pieces gather, to share a record.
  void write(std::string_view bytes, std::string_view suffix) override {
    if (bytes.size() >= 2 * kRecordBytes && established_ && !closed()) {
      encrypt_output();
      encrypt(std::exchange(bytes, {}));
    }
    output().append(bytes, suffix);
  }

  size_t unwritten() const override { return output_.size() + socket_->unwritten(); }
  size_t output_memory() const override { return output_.capacity() + socket_->output_memory(); }
  bool delivering() const override { return !output_.empty() || socket_->delivering(); }
  net::Time last_taken() const override { return socket_->last_taken(); }
  bool resending_in_vain() const override { return socket_->resending_in_vain(); }

  // Positions count encrypted bytes. What is queued now will lie past the socket's position.
  uint64_t delivered_position() const override { return socket_->delivered_position(); }
  uint64_t output_position() const override { return socket_->output_position(); }
  bool may_have_reached(uint64_t position) const override {
    // Like a FIN, the peer's closing alert acknowledges all that its machine had received.
    const bool said_all = input_ended() && !closed() && socket_->unwritten() == 0;
    return said_all ? socket_->delivered_position() > position
                    : socket_->may_have_reached(position);
  }

  const SSL& connection() const { return *ssl_; }

 private:
  static const BIO_METHOD* bio_method() {
    static const BIO_METHOD* const kMethod = [] {
      BIO_METHOD* const method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "channel");
      BIO_meth_set_read_ex(method, read_bio);
      BIO_meth_set_write_ex(method, write_bio);
      BIO_meth_set_ctrl(method, [](BIO*, int command, long, void*) -> long {
        return command == BIO_CTRL_FLUSH ? 1 : 0;
      });
      return method;
    }();
    return kMethod;
  }

  static int read_bio(BIO* bio, char* space, size_t room, size_t* size) {
    std::string_view& unread = static_cast<TlsChannel*>(BIO_get_data(bio))->unread_;
    BIO_clear_retry_flags(bio);
    *size = unread.copy(space, room);
    unread.remove_prefix(*size);
    if (*size == 0) BIO_set_retry_read(bio);
    return *size > 0 ? 1 : 0;
  }

  static int write_bio(BIO* bio, const char* bytes, size_t size, size_t* written) {
    static_cast<TlsChannel*>(BIO_get_data(bio))
        ->socket_->output()
        .append(std::string_view(bytes, size));
    *written = size;
    return 1;
  }

  size_t on_bytes(std::string_view bytes) override {
    records_.follow(bytes);
    unread_ = bytes;
    if (!established_ && !broken_) shake_hands();
    while (established_ && !unread_.empty() && !input_ended() && !closed()) decrypt_some();
    unread_ = {};
    return bytes.size();
  }

  size_t read_limit() override { return dialled_ ? Channel::read_limit() : SIZE_MAX; }
  void on_connected() override { shake_hands(); }

  void shake_hands() {
    const int result = SSL_do_handshake(ssl_.get());
    established_ = result == 1;
    if (established_ && !output_.empty()) flush_soon();
    if (established_) return report_connected();
    if (SSL_get_error(ssl_.get(), result) == SSL_ERROR_WANT_READ) return;
    tell_fault();
    broken_ = true;
    socket_->output();  // The failure is reported once the alert is written.
  }

  void tell_fault() {
    const long verdict = SSL_get_verify_result(ssl_.get());
    const std::string reason = take_error();
    if (on_fault_)
      on_fault_(verdict == X509_V_OK ? reason : X509_verify_cert_error_string(verdict));
  }

  void decrypt_some() {
    thread_local std::array<char, 8 * kRecordBytes> plain;
    size_t size = 0;
    int error = SSL_ERROR_NONE;
    const size_t unwritten_before = socket_->unwritten();
    while (error == SSL_ERROR_NONE && !unread_.empty() && size + kRecordBytes <= plain.size()) {
      const int result = SSL_read(ssl_.get(), plain.data() + size, kRecordBytes);
      if (result > 0) size += result;
      if (result <= 0) error = SSL_get_error(ssl_.get(), result);
    }
    // OpenSSL refuses each renegotiation with an alert, which no back-pressure holds up.
    alert_bytes_ += socket_->unwritten() - unwritten_before;
    if (alert_bytes_ > kRecordBytes) error = SSL_ERROR_SSL;
    const bool ended = error != SSL_ERROR_NONE && error != SSL_ERROR_WANT_READ;
    if (error == SSL_ERROR_SSL) tell_fault();
    if (ended) ERR_clear_error();
    if (size > 0) receive({plain.data(), size});
    if (error == SSL_ERROR_ZERO_RETURN) return receive_end(true);
    if (ended) report_failure();
  }

  // Many clients close without an alert, so only an end inside a record counts as a cut.
  void on_eof() override {
    established_ ? receive_end(!records_.within_record()) : report_failure();
  }
  void on_failure() override { report_failure(); }

  void on_drained() override {
    if (broken_) return report_failure();
    if (dialled_ && !established_) return;
    if (output_.empty() && shutting_down() == said_goodbye_) report_drained();
  }

  void encrypt(std::string_view bytes) {
    if (bytes.empty() || broken_) return;
    socket_->output().reserve(bytes.size() + bytes.size() / 256 + 64);
    size_t written = 0;
    broken_ = SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), &written) != 1;
    if (broken_) ERR_clear_error();
  }

  void encrypt_output() {
    encrypt(output_.view());
    output_.clear();
  }

  void flush() override {
    if (dialled_ && !established_) return;
    encrypt_output();
    socket_->output();
    if (!shutting_down() || std::exchange(said_goodbye_, true)) return;
    if (SSL_shutdown(ssl_.get()) < 0) ERR_clear_error();
    socket_->shutdown();
  }

  void update_reading() override { wants_input() ? socket_->resume() : socket_->pause(); }
  void release(bool abortive) override { abortive ? socket_->abort() : socket_->close(); }

  net::ChannelPtr socket_;
  Owner<SSL> ssl_;
  FaultListener on_fault_;
  bool dialled_;
  std::string_view unread_;
  size_t alert_bytes_ = 0;
  RecordTracker records_;
  bool established_ = false;
  bool broken_ = false;
  bool said_goodbye_ = false;
};

}  // namespace

net::ChannelPtr make_tls_channel(net::Loop& loop, net::ChannelPtr socket, Owner<SSL> ssl,
                                 FaultListener on_fault) {
  return std::make_unique<TlsChannel>(loop, std::move(socket), std::move(ssl), std::move(on_fault));
}

const SSL& connection_of(const net::Channel& channel) {
  return static_cast<const TlsChannel&>(channel).connection();
}

}  // namespace minke::tls

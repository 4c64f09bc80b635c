#include "runtime/http/http1_writer.h"

namespace minke::http {

void write_fields(net::Buffer& out, FieldSpan fields) {
  for (const HeaderField& field : fields) out.append(field.name, ": ", field.value, "\r\n");
}

void write_length(net::Buffer& out, uint64_t length) {
  out.append("Content-Length: ");
  out.append_number(length);
  out.append("\r\n");
}

void BodyWriter::write(net::Channel& channel, std::string_view bytes, bool end) {
  if (complete()) return;
  switch (framing_) {
    case Framing::kLength:
      bytes = bytes.substr(0, remaining_);
      remaining_ -= bytes.size();
      channel.write(bytes);
      break;
    case Framing::kChunked:
      if (!bytes.empty()) {
        channel.output().append_number(bytes.size(), 16);
        channel.output().append("\r\n");
        channel.write(bytes, "\r\n");
      }
      if (end) write_trailers(channel, {});
      break;
    case Framing::kUntilClose:
      channel.write(bytes);
      if (end) write_trailers(channel, {});
      break;
  }
}

void BodyWriter::write_trailers(net::Channel& channel, FieldSpan fields) {
  if (complete() || framing_ == Framing::kLength) return;
  remaining_ = 0;
  if (framing_ == Framing::kUntilClose) return channel.shutdown();
  net::Buffer& out = channel.output();
  out.append("0\r\n");
  write_fields(out, fields);
  out.append("\r\n");
}

void deliver(const BodyReader::Piece& piece, StreamHandler& handler) {
  if (!piece.trailers.empty()) {
    handler.on_trailers(piece.trailers);
  } else if (!piece.data.empty() || piece.end) {
    handler.on_data(piece.data, piece.end);
  }
}

}  // namespace minke::http

#pragma once

#include <ctime>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct x509_st;

namespace minke::lint {

// What may be asked of a Secret's certificate and key. Nothing here gives their contents away.
class KeyPair {
 public:
  enum class Key { kUnreadable, kFits, kDiffers };

  // Both in PEM. Nothing if the first certificate cannot be read.
  static std::optional<KeyPair> read(std::string_view certificate, std::string_view key);

  Key key() const { return key_; }

  // As a client judges it, by the alternative names alone. A wildcard needs the same wildcard.
  bool covers(const std::string& host) const;

  std::time_t valid_from() const;
  std::time_t valid_until() const;

 private:
  std::shared_ptr<x509_st> certificate_;
  Key key_ = Key::kUnreadable;
};

}  // namespace minke::lint

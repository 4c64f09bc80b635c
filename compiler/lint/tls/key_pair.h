#pragma once

#include <ctime>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct x509_st;

namespace minke::lint {

// What may be asked of a Secret's certificate. Nothing here gives its contents away.
class KeyPair {
 public:
  // From PEM. Nothing if the first certificate cannot be read.
  static std::optional<KeyPair> read(std::string_view certificate);

  // As a client judges it, by the alternative names alone. A wildcard needs the same wildcard.
  bool covers(const std::string& host) const;

  std::time_t valid_from() const;
  std::time_t valid_until() const;

 private:
  std::shared_ptr<x509_st> certificate_;
};

}  // namespace minke::lint

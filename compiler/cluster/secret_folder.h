// --tls-dir: the Secrets that a table names, as NAMESPACE/SECRET/tls.{crt,key}.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "compiler/routes/catalog.h"
#include "runtime/model/table.h"

namespace minke::cluster {

// Each by its "NAMESPACE/NAME".
using NamedSecrets = std::map<std::string, const manifest::Secret*>;

// Those that the gateway will look for, and that have both a certificate and a key.
NamedSecrets secrets_named_by(const Table& table, const routes::Catalog& catalog);

// It notes what it writes in an index, and removes nothing else: the folder may hold the user's own
// keys.
class SecretFolder {
 public:
  static Result<SecretFolder> open(std::string path);

  // Call these before and after the table is published, so that no table lacks a certificate.
  Result<> add(const NamedSecrets& secrets);
  Result<> remove_all_but(const NamedSecrets& secrets);

  // The next add() reads every pair again, and not only those whose Secret has changed.
  void distrust_files() { written_.clear(); }

 private:
  explicit SecretFolder(std::string path) : path_(std::move(path)) {}

  Result<> save_index(std::set<std::string> names);
  Result<> write(const std::string& name, const manifest::Secret& secret) const;
  Result<> remove(const std::string& name) const;

  std::string path_;
  std::set<std::string> index_;
  std::map<std::string, std::shared_ptr<const Source>> written_;  // What each pair came from.
};

}  // namespace minke::cluster

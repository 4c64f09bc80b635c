#include "compiler/cluster/secret_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "compiler/routes/secrets.h"
#include "runtime/base/file.h"
#include "runtime/base/log.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

constexpr std::string_view kIndexName = ".written-by-sync";
constexpr std::string_view kIncomingName = ".incoming";  // Where a pair is put together.
constexpr mode_t kPrivateFile = 0600;

// "NAMESPACE/NAME", and nothing that leads elsewhere.
bool is_secret_path(std::string_view text) {
  const auto parts = split(text, '/');
  return parts.size() == 2 && std::ranges::all_of(parts, [](std::string_view part) {
           return !part.empty() && is_alnum(part[0]);
         });
}

Result<> make_folder(const std::string& path) {
  if (::mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST) return {};
  return fail("cannot create {}: {}", path, errno_text());
}

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

// Puts `incoming` in the place of `folder` in one step. On a file system that cannot, such as NFS,
// there is a moment with no pair, but never one with half of each.
Result<> swap_in(const std::string& incoming, const std::string& folder) {
  if (::renameat2(AT_FDCWD, incoming.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0)
    return {};
  std::error_code ignored;
  if (errno == EINVAL) std::filesystem::remove_all(folder, ignored);
  if (::rename(incoming.c_str(), folder.c_str()) == 0) return {};
  return fail("cannot replace {}: {}", folder, errno_text());
}

}  // namespace

NamedSecrets secrets_named_by(const Table& table, const routes::Catalog& catalog) {
  NamedSecrets named;
  const auto add = [&](const std::string& name_space, const std::string& name) {
    const manifest::Secret* secret = catalog.secret(name_space, name);
    const std::string path = name_space + "/" + name;
    if (secret == nullptr || !is_secret_path(path)) return;
    if (!secret->certificate.value_or("").empty() && !secret->key.value_or("").empty())
      named.emplace(path, secret);
  };
  for (const Certificate& certificate : table.certificates)
    add(certificate.name_space, certificate.secret);
  for (const Stream& stream : table.streams)
    add(table.origins[stream.origin].name_space, stream.secret);
  for (const Backend& backend : table.backends) {
    if (!backend.tls) continue;
    const auto parts = split(backend.tls->client_certificate, '/');  // "Secret/NAMESPACE/NAME"
    if (parts.size() == 3) add(std::string(parts[1]), std::string(parts[2]));
  }
  return named;
}

Result<SecretFolder> SecretFolder::open(std::string path) {
  std::error_code error;
  if (std::filesystem::create_directories(path, error)) ::chmod(path.c_str(), S_IRWXU);
  if (error) return fail("cannot create {}: {}", path, error.message());
  if (::access(path.c_str(), W_OK) != 0) return fail("cannot write to {}: {}", path, errno_text());
  SecretFolder folder(std::move(path));
  std::filesystem::remove_all(fmt::format("{}/{}", folder.path_, kIncomingName), error);
  const std::string index = read_file(fmt::format("{}/{}", folder.path_, kIndexName)).value_or("");
  for (const std::string_view line : split(index, '\n')) {
    if (is_secret_path(line)) folder.index_.emplace(line);
  }
  return folder;
}

Result<> SecretFolder::add(const NamedSecrets& secrets) {
  // The index comes first, so that a kill leaves no key behind that it does not list.
  std::set<std::string> names = index_;
  for (const auto& [name, secret] : secrets) names.insert(name);
  Result<> outcome = save_index(std::move(names));
  if (!outcome) return outcome;
  for (const auto& [name, secret] : secrets) {
    std::shared_ptr<const Source>& source = written_[name];
    if (source == secret->source) continue;
    const Result<> written = write(name, *secret);
    source = written ? secret->source : nullptr;
    if (!written) outcome = written;
  }
  return outcome;
}

Result<> SecretFolder::remove_all_but(const NamedSecrets& secrets) {
  std::set<std::string> kept;
  Result<> outcome;
  for (const std::string& name : index_) {
    if (!secrets.contains(name)) written_.erase(name);
    const Result<> removed = secrets.contains(name) ? Result<>() : remove(name);
    if (secrets.contains(name) || !removed) kept.insert(name);
    if (!removed) outcome = removed;
  }
  const Result<> saved = save_index(std::move(kept));
  return outcome ? saved : outcome;
}

Result<> SecretFolder::save_index(std::set<std::string> names) {
  if (names == index_) return {};
  const std::string path = fmt::format("{}/{}", path_, kIndexName);
  std::string text;
  for (const std::string& name : names) text += name + "\n";
  if (names.empty()) {
    ::unlink(path.c_str());
  } else if (auto written = replace_file(path, text, kPrivateFile); !written) {
    return written;
  }
  index_ = std::move(names);
  return {};
}

Result<> SecretFolder::write(const std::string& name, const manifest::Secret& secret) const {
  const std::string folder = path_ + "/" + name;
  manifest::Secret present;
  present.key = read_file(folder + "/tls.key").value_or("");
  present.certificate = read_file(folder + "/tls.crt").value_or("");
  if (present.key == secret.key && present.certificate == secret.certificate) return {};
  // A running gateway would keep the pair that works, and one that restarts should find it too.
  if (routes::is_servable(&present) && !routes::is_servable(&secret)) return {};

  const std::string incoming = fmt::format("{}/{}", path_, kIncomingName);
  Result<> done = make_folder(parent_of(folder));
  if (done) done = make_folder(incoming);
  if (done) done = replace_file(incoming + "/tls.key", *secret.key, kPrivateFile);
  if (done) done = replace_file(incoming + "/tls.crt", *secret.certificate, kPrivateFile);
  if (done) done = swap_in(incoming, folder);
  std::error_code ignored;
  std::filesystem::remove_all(incoming, ignored);
  if (done) log::info("wrote Secret {} to {}", name, path_);
  return done;
}

Result<> SecretFolder::remove(const std::string& name) const {
  const std::string folder = path_ + "/" + name;
  std::error_code error;
  std::filesystem::remove_all(folder, error);
  if (error) return fail("cannot remove {}: {}", folder, error.message());
  ::rmdir(parent_of(folder).c_str());  // Unless it holds another.
  log::info("removed Secret {} from {}", name, path_);
  return {};
}

}  // namespace minke::cluster

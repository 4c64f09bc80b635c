#include "compiler/repository/remote_base.h"

#include "compiler/repository/files.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

// After "//" or ".git", or else after the owner and the name.
size_t repository_end(std::string_view url, size_t path_start) {
  if (const size_t at = url.find("//", path_start); at != kNotFound) return at;
  if (const size_t at = url.find(".git/", path_start); at != kNotFound) return at + 4;
  if (const size_t at = url.find("/_git/", path_start); at != kNotFound)
    return url.find('/', at + 6);
  const size_t owner_end = url.find('/', path_start + 1);
  return owner_end == kNotFound || url.ends_with(".git") ? kNotFound : url.find('/', owner_end + 1);
}

}  // namespace

std::optional<RemoteBase> parse_remote_base(std::string_view reference) {
  if (reference.starts_with("git::")) reference.remove_prefix(5);
  const std::string whole =
      fmt::format("{}{}", reference.starts_with("github.com/") ? "https://" : "", reference);
  const std::string_view url = std::string_view(whole).substr(0, whole.find('?'));
  const size_t scheme = url.find("://");
  if (scheme == kNotFound && !(url.contains('@') && url.contains(':'))) return std::nullopt;
  const size_t path_start = scheme == kNotFound ? url.find(':') : url.find('/', scheme + 3);
  if (url.starts_with("http") && (has_yaml_name(url) || url.ends_with(".json")))
    return RemoteBase{.url = whole, .is_file = true};

  const size_t end = path_start == kNotFound ? kNotFound : repository_end(url, path_start);
  RemoteBase base{.url = std::string(url.substr(0, end))};
  if (end != kNotFound) base.folder = fs::path(url.substr(end)).relative_path();
  const std::string_view query = std::string_view(whole).substr(url.size());
  for (const std::string_view pair : split(query.substr(query.empty() ? 0 : 1), '&')) {
    if (pair.starts_with("ref=") || pair.starts_with("version="))
      base.revision = pair.substr(pair.find('=') + 1);
  }
  return base;
}

}  // namespace minke::repository

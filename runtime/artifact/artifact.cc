#include "runtime/artifact/artifact.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <cerrno>
#include <set>

#include "runtime/artifact/verify.h"
#include "runtime/base/file.h"
#include "runtime/base/limits.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

Fd memory_file() { return Fd(::memfd_create("minke-artifact", MFD_CLOEXEC | MFD_ALLOW_SEALING)); }

Result<Mapping> map_file(const Fd& file, size_t offset, size_t size, int protection) {
  void* start =
      ::mmap(nullptr, size, protection, MAP_PRIVATE, file.get(), static_cast<off_t>(offset));
  if (start == MAP_FAILED) return fail("cannot map it: {}", errno_text());
  return Mapping(static_cast<const char*>(start), Unmap{size});
}

// Returns the number of bytes copied.
Result<size_t> copy_file(const std::string& path, const Fd& to) {
  // Without O_NONBLOCK, a FIFO in the artifact's place would hang a reload.
  const Fd from(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  if (!from || ::fstat(from.get(), &info) != 0) return std::unexpected(errno_text());
  if (!S_ISREG(info.st_mode)) return fail("it is not a regular file");
  const auto size = static_cast<size_t>(info.st_size);
  if (size > kMaxArtifactBytes)
    return fail("it is larger than the limit of {} MiB", kMaxArtifactBytes >> 20);
  size_t copied = 0;
  while (copied < size) {
    const ssize_t count = ::sendfile(to.get(), from.get(), nullptr, size - copied);
    if (count == 0) break;
    if (count > 0) copied += count;
    if (count < 0 && errno != EINTR) return std::unexpected(errno_text());
  }
  return copied;
}

}  // namespace

void Unmap::operator()(const char* start) const { ::munmap(const_cast<char*>(start), size); }

Result<std::shared_ptr<const Artifact>> Artifact::load(const std::string& path) {
  Fd copy = memory_file();
  const Result<size_t> size = copy ? copy_file(path, copy) : std::unexpected(errno_text());
  auto artifact = size ? seal(std::move(copy), *size) : fail(size);
  if (!artifact) return fail("cannot load {}: {}", path, artifact.error());
  return artifact;
}

Result<std::shared_ptr<const Artifact>> Artifact::from_bytes(std::string_view bytes) {
  Fd copy = memory_file();
  if (!copy || !write_all(copy.get(), bytes)) return std::unexpected(errno_text());
  return seal(std::move(copy), bytes.size());
}

Result<std::shared_ptr<const Artifact>> Artifact::seal(Fd copy, size_t size) {
  if (size == 0) return fail("it is empty");
  if (::fcntl(copy.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) !=
      0) {
    return fail("cannot seal a copy of it: {}", errno_text());
  }
  auto mapping = map_file(copy, 0, size, PROT_READ);
  if (!mapping) return fail(mapping);
  auto sections = find_sections({mapping->get(), size});
  if (!sections) return fail(sections);
  if (const auto verdict = verify(*sections); !verdict) return fail(verdict);

  auto artifact = std::make_shared<Artifact>();
  static_cast<Sections&>(*artifact) = std::move(*sections);
  artifact->copy_ = std::move(copy);
  artifact->mapping_ = std::move(*mapping);
  return artifact;
}

std::string Artifact::hash() const { return fmt::format("{:016x}", header->checksum); }

Result<Mapping> Artifact::map_code(const Code& native) const {
  const size_t offset = native.bytes.data() - mapping_.get();
  auto mapped = map_file(copy_, offset, native.bytes.size(), PROT_READ | PROT_EXEC);
  if (mapped) {
    // Arm's instruction cache does not follow writes by itself.
    char* start = const_cast<char*>(mapped->get());
    __builtin___clear_cache(start, start + native.bytes.size());
  }
  return mapped;
}

size_t count_hosts(const Sections& artifact) {
  std::set<std::pair<HostKind, format::Str>> hosts;
  for (const format::Set& set : artifact.sets) {
    if (set.kind != HostKind::kAny) hosts.emplace(set.kind, set.host);
  }
  return hosts.size();
}

bool looks_like_artifact(const std::string& path) {
  // Opening a pipe would take bytes from whoever reads it next.
  if (struct stat info{}; ::stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return false;
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string start(format::kMagic.size(), '\0');
  return file && ::read(file.get(), start.data(), start.size()) > 0 && start == format::kMagic;
}

}  // namespace minke

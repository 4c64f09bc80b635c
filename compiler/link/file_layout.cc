#include "compiler/link/file_layout.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/limits.h"

namespace minke::link {
namespace {

size_t round_up(size_t size, size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

// The tables can stand in for any code, and RE2 for any prefilter.
bool is_required(const Section& section) {
  return section.target == Target{} && section.kind != format::SectionKind::kPrefilters &&
         section.kind != format::SectionKind::kFiltered;
}

size_t alignment_of(const Section& section) {
  return section.kind == format::SectionKind::kCode ? format::page_size(section.target)
                                                    : format::kSectionAlignment;
}

}  // namespace

Result<std::string> lay_out(std::span<const Section* const> sections) {
  std::vector<format::Section> directory;
  size_t size = sizeof(format::Header) + sections.size() * sizeof(format::Section);
  for (const Section* section : sections) {
    directory.push_back({.kind = section->kind,
                         .required = is_required(*section),
                         .target = section->target,
                         .offset = round_up(size, alignment_of(*section)),
                         .size = section->bytes.size()});
    size = directory.back().offset + directory.back().size;
  }
  if (size > kMaxArtifactBytes)
    return fail("the artifact would pass the limit of {} MiB", kMaxArtifactBytes >> 20);

  format::Header header{.version = format::kVersion,
                        .section_count = static_cast<uint32_t>(directory.size()),
                        .file_size = size};
  std::ranges::copy(format::kMagic, header.magic.begin());
  std::string file;
  file.reserve(size);
  file.append(reinterpret_cast<const char*>(&header), sizeof header).append(bytes_of(directory));
  for (const Section* section : sections) {
    pad_to(file, alignment_of(*section));
    file += section->bytes;
  }
  header.checksum = format::checksum_of(file);
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

size_t pad_to(std::string& bytes, size_t alignment) {
  bytes.resize(round_up(bytes.size(), alignment));
  return bytes.size();
}

}  // namespace minke::link

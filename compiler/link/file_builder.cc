#include "compiler/link/file_builder.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/limits.h"

namespace minke::link {

format::Str FileBuilder::intern(std::string_view text) {
  const auto [entry, added] =
      interned_.try_emplace(std::string(text), static_cast<format::Str>(strings_.size()));
  if (added) {
    const auto length = static_cast<uint32_t>(text.size());
    strings_.append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
  }
  return entry->second;
}

void FileBuilder::add(format::SectionKind kind, std::string bytes, Target target) {
  // The tables can stand in for any code, and RE2 for any prefilter.
  const bool optional = target != Target{} || kind == format::SectionKind::kPrefilters ||
                        kind == format::SectionKind::kFiltered;
  directory_.push_back(
      {.kind = kind, .required = !optional, .target = target, .size = bytes.size()});
  contents_.push_back(std::move(bytes));
}

Result<std::string> FileBuilder::finish() {
  // Code stays last, so that no data shares its executable pages.
  directory_.insert(
      directory_.begin(),
      {.kind = format::SectionKind::kStrings, .required = 1, .size = strings_.size()});
  contents_.insert(contents_.begin(), std::move(strings_));

  const size_t directory_size = directory_.size() * sizeof(format::Section);
  std::string file(sizeof(format::Header) + directory_size, '\0');
  for (size_t i = 0; i < directory_.size(); ++i) {
    format::Section& section = directory_[i];
    const bool is_code = section.kind == format::SectionKind::kCode;
    section.offset =
        pad_to(file, is_code ? format::page_size(section.target) : format::kSectionAlignment);
    file += std::exchange(contents_[i], {});
  }
  if (file.size() > kMaxArtifactBytes)
    return fail("the artifact would pass the limit of {} MiB", kMaxArtifactBytes >> 20);

  format::Header header{.version = format::kVersion,
                        .section_count = static_cast<uint32_t>(directory_.size()),
                        .file_size = file.size()};
  std::ranges::copy(format::kMagic, header.magic.begin());
  std::memcpy(file.data(), &header, sizeof header);
  std::memcpy(file.data() + sizeof header, directory_.data(), directory_size);
  header.checksum = format::checksum_of(file);
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

size_t pad_to(std::string& bytes, size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
  return bytes.size();
}

}  // namespace minke::link

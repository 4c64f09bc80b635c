#include "runtime/artifact/sections.h"

#include <algorithm>

#include "runtime/artifact/details.h"

namespace minke {
namespace {

using format::SectionKind;

template <typename T>
bool view_as(std::string_view bytes, std::span<const T>& records) {
  records = {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  return bytes.size() % sizeof(T) == 0;
}

Sections::Code& code_for(Sections& sections, Target target) {
  const auto found = std::ranges::find(sections.code, target, &Sections::Code::target);
  return found != sections.code.end() ? *found : sections.code.emplace_back(Sections::Code{target});
}

bool is_known(const format::Section& section) {
  if (section.kind == SectionKind::kEntries || section.kind == SectionKind::kCode) {
    return section.target == Target::kX86_64 || section.target == Target::kAarch64;
  }
  return section.kind >= SectionKind::kStrings && section.kind <= SectionKind::kFiltered;
}

// False if the section's size or place does not suit its kind.
bool adopt(Sections& to, const format::Section& section, std::string_view bytes) {
  switch (section.kind) {
    case SectionKind::kStrings:
      to.strings = bytes;
      return true;
    case SectionKind::kTables:
      to.tables = bytes;
      return true;
    case SectionKind::kSettings:
      to.settings = reinterpret_cast<const format::Settings*>(bytes.data());
      return bytes.size() == sizeof(format::Settings);
    case SectionKind::kHostSlots:
      return view_as(bytes, to.host_slots);
    case SectionKind::kSets:
      return view_as(bytes, to.sets);
    case SectionKind::kDispatches:
      return view_as(bytes, to.dispatches);
    case SectionKind::kAutomata:
      return view_as(bytes, to.automata);
    case SectionKind::kFallbacks:
      return view_as(bytes, to.fallbacks);
    case SectionKind::kPrefilters:
      return view_as(bytes, to.prefilters);
    case SectionKind::kFiltered:
      return view_as(bytes, to.filtered);
    case SectionKind::kRoutes:
      return view_as(bytes, to.routes);
    case SectionKind::kOrigins:
      return view_as(bytes, to.origins);
    case SectionKind::kPolicies:
      return view_as(bytes, to.policies);
    case SectionKind::kBackends:
      return view_as(bytes, to.backends);
    case SectionKind::kEndpoints:
      return view_as(bytes, to.endpoints);
    case SectionKind::kCertificates:
      return view_as(bytes, to.certificates);
    case SectionKind::kStreams:
      return view_as(bytes, to.streams);
    case SectionKind::kEntries:
      return view_as(bytes, code_for(to, section.target).entries);
    case SectionKind::kCode:
      code_for(to, section.target).bytes = bytes;
      return section.offset % format::page_size(section.target) == 0;
    case SectionKind::kDetails:
      if (to.details) return false;
      if (auto details = unpack_details(bytes))
        to.details = std::make_shared<const Details>(std::move(*details));
      return to.details != nullptr;
  }
  return false;
}

Result<const format::Header*> check_header(std::string_view file) {
  if (!file.starts_with(format::kMagic.substr(0, file.size()))) {
    return fail("it does not start as an artifact does (make one with minke compile)");
  }
  if (file.size() < sizeof(format::Header)) return fail("it is truncated inside its header");
  const auto* header = reinterpret_cast<const format::Header*>(file.data());
  if (header->version != format::kVersion) {
    return fail("it has format version {}, and this minke reads version {}", header->version,
                format::kVersion);
  }
  if (header->file_size != file.size()) {
    return fail("it is {}: its size is {} bytes, and should be {}",
                file.size() < header->file_size ? "truncated" : "damaged", file.size(),
                header->file_size);
  }
  if (header->checksum != format::checksum_of(file))
    return fail("it is damaged: its checksum does not match");
  return header;
}

}  // namespace

Result<Sections> find_sections(std::string_view file) {
  const auto header = check_header(file);
  if (!header) return fail(header);
  const size_t directory_size = (*header)->section_count * sizeof(format::Section);
  if (directory_size > file.size() - sizeof(format::Header)) {
    return fail("it is damaged: its list of sections is cut short");
  }
  std::span<const format::Section> directory;
  view_as(file.substr(sizeof(format::Header), directory_size), directory);

  Sections sections{.header = *header};
  for (const format::Section& section : directory) {
    const auto kind = static_cast<unsigned>(section.kind);
    if (!is_known(section)) {
      if (section.required == 0) continue;
      return fail("it requires feature {}, which only a newer minke has", kind);
    }
    const bool inside =
        section.offset <= file.size() && section.size <= file.size() - section.offset;
    if (!inside || section.offset % format::kSectionAlignment != 0 ||
        !adopt(sections, section, file.substr(section.offset, section.size))) {
      return fail("it is damaged: section {} has a wrong place or size", kind);
    }
  }
  if (sections.settings == nullptr) return fail("it is damaged: it has no settings");
  return sections;
}

}  // namespace minke

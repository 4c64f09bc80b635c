// The objects come from LLVM, or from the cache with a good checksum, so they are well formed.

#include "compiler/codegen/linker.h"

#include <elf.h>

#include <cstring>
#include <vector>

#include "runtime/base/text.h"

namespace minke::codegen {
namespace {

class ElfObject {
 public:
  explicit ElfObject(std::string_view bytes) : bytes_(bytes) {
    const auto header = array<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr))[0];
    sections = array<Elf64_Shdr>(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    for (const Elf64_Shdr& section : sections) {
      if (section.sh_type != SHT_SYMTAB) continue;
      symbols = entries<Elf64_Sym>(section);
      names_ = contents(sections[section.sh_link]);
    }
  }

  std::string_view contents(const Elf64_Shdr& section) const {
    return bytes_.substr(section.sh_offset, section.sh_size);
  }

  template <typename T>
  std::vector<T> entries(const Elf64_Shdr& section) const {
    return array<T>(section.sh_offset, section.sh_size);
  }

  std::string_view name(const Elf64_Sym& symbol) const { return &names_[symbol.st_name]; }

  std::vector<Elf64_Shdr> sections;
  std::vector<Elf64_Sym> symbols;

 private:
  template <typename T>
  std::vector<T> array(size_t offset, size_t size) const {
    std::vector<T> values(size / sizeof(T));
    bytes_.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T), offset);
    return values;
  }

  std::string_view bytes_, names_;
};

// Puts a distance into the 32-bit word that refers to it. The two CPUs' types have distinct
// numbers.
Result<uint32_t> relocate(uint32_t type, uint32_t word, int64_t distance) {
  const auto field = [&](int bits, int64_t value, int shift) -> Result<uint32_t> {
    const int64_t reach = int64_t{1} << (bits - 1);
    if (value < -reach || value >= reach) return fail("a set's machine code is too large");
    const auto mask = static_cast<uint32_t>(2 * reach - 1) << shift;
    return (word & ~mask) | (static_cast<uint32_t>(value) << shift & mask);
  };
  switch (type) {
    case R_X86_64_PC32:
    case R_X86_64_PLT32:
    case R_AARCH64_PREL32:
      return field(32, distance, 0);
    case R_AARCH64_JUMP26:
      return field(26, distance >> 2, 0);
    case R_AARCH64_ADR_PREL_LO21:
      word |= static_cast<uint32_t>(distance & 3) << 29;
      [[fallthrough]];
    case R_AARCH64_LD_PREL_LO19:
      return field(19, distance >> 2, 5);
    default:
      return fail("LLVM's code has a relocation of the unexpected type {}", type);
  }
}

class Linker {
 public:
  // A piece's data follows its code, within reach of AArch64's short addresses.
  void add(const Piece& piece, std::string_view bytes) {
    Placed& placed = placed_.emplace_back(Placed{&piece, ElfObject(bytes)});
    for (const Elf64_Shdr& section : placed.object.sections) {
      const bool is_loaded = section.sh_flags & SHF_ALLOC;
      placed.sections.push_back(
          is_loaded ? append(placed.object.contents(section), section.sh_addralign) : 0);
    }
    placed.answers = append({reinterpret_cast<const char*>(piece.answers.data()),
                             piece.answers.size() * sizeof(uint32_t)},
                            sizeof(uint32_t));
    placed.functions.resize(placed.object.symbols.size());
    for (const Elf64_Sym& symbol : placed.object.symbols) {
      if (const auto number = numbered(placed.object.name(symbol), "f")) {
        placed.functions[*number] = placed.sections[symbol.st_shndx] + symbol.st_value;
      }
    }
  }

  Result<std::string> finish() {
    if (placed_[0].functions[0] != 0) return fail("LLVM's code does not start with the matcher");
    for (const Placed& placed : placed_) {
      for (const Elf64_Shdr& section : placed.object.sections) {
        if (section.sh_type != SHT_RELA) continue;
        if (const auto done = resolve(placed, section); !done) return fail(done);
      }
    }
    return std::move(code_);
  }

 private:
  // An object, and the offsets of its parts in the code.
  struct Placed {
    const Piece* piece;
    ElfObject object;
    std::vector<size_t> sections, functions;
    size_t answers = 0;
  };

  static std::optional<size_t> numbered(std::string_view name, std::string_view stem) {
    return name.starts_with(stem) ? parse_integer<size_t>(name.substr(stem.size())) : std::nullopt;
  }

  size_t append(std::string_view bytes, size_t alignment) {
    if (alignment > 1) code_.append(-code_.size() % alignment, '\0');
    code_ += bytes;
    return code_.size() - bytes.size();
  }

  Result<size_t> address(const Placed& placed, const Elf64_Sym& symbol) const {
    if (symbol.st_shndx != SHN_UNDEF) return placed.sections[symbol.st_shndx] + symbol.st_value;
    const std::string_view name = placed.object.name(symbol);
    if (name == "answers") return placed.answers;
    const auto number = numbered(name, "far");
    if (!number) return fail("LLVM's code refers to the unexpected symbol {}", name);
    const auto [piece, function] = placed.piece->far[*number];
    return placed_[piece].functions[function];
  }

  Result<> resolve(const Placed& placed, const Elf64_Shdr& relocations) {
    for (const auto& [offset, info, addend] : placed.object.entries<Elf64_Rela>(relocations)) {
      const auto target = address(placed, placed.object.symbols[ELF64_R_SYM(info)]);
      if (!target) return fail(target);
      const size_t place = placed.sections[relocations.sh_info] + offset;
      uint32_t word = 0;
      std::memcpy(&word, &code_[place], sizeof word);
      const auto patched =
          relocate(ELF64_R_TYPE(info), word, static_cast<int64_t>(*target - place) + addend);
      if (!patched) return fail(patched);
      std::memcpy(&code_[place], &*patched, sizeof word);
    }
    return {};
  }

  std::vector<Placed> placed_;
  std::string code_;
};

}  // namespace

Result<std::string> link_pieces(std::span<const Piece> pieces,
                                std::span<const std::string_view> objects) {
  Linker linker;
  for (size_t i = 0; i < pieces.size(); ++i) linker.add(pieces[i], objects[i]);
  return linker.finish();
}

}  // namespace minke::codegen

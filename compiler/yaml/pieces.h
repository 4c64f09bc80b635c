// Cuts a text into documents, and a long list into items, without parsing it: the pieces can then
// be parsed one at a time and on every core.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diag/excerpt.h"
#include "compiler/diag/source.h"

namespace minke::manifest {

enum class Format : uint8_t { kYaml, kJson };

struct Piece {
  std::string_view text;
  uint32_t line = 1;  // Where it starts in its file.
  uint32_t column = 1;
  Format format = Format::kYaml;
  bool may_be_yaml = false;  // It only looks like JSON so far.

  uint32_t last_line() const;
};

// Gives the places of bytes in a piece, from left to right.
class Cursor {
 public:
  explicit Cursor(const Piece& piece);

  Span span(std::string_view part) {
    move_to(part.begin());
    return {line_, column_, characters(part)};
  }
  Piece piece(std::string_view part, Format format);

 private:
  void move_to(const char* target) {
    if (line_end_ < target) move_to_line_of(target);
    column_ += characters({at_, target});
    at_ = target;
  }
  void move_to_line_of(const char* target);
  uint32_t characters(std::string_view part) const {
    return ascii_ ? part.size() : count_characters(part);
  }

  bool ascii_;
  const char* at_;
  const char* end_;
  const char* line_end_;
  uint32_t line_;
  uint32_t column_;
};

// As kubectl does it: JSON values in a row if the text starts with one, else YAML between `---`.
std::vector<Piece> split_documents(std::string_view text);

struct ListOutline {
  std::string shell;         // The document, with nothing in its `items`.
  std::vector<Piece> items;  // In YAML each is a list of one, since it starts with its dash.
};

// A guess from the layout. It is right if the shell and every item then parse.
std::optional<ListOutline> outline_list(const Piece& document);

}  // namespace minke::manifest

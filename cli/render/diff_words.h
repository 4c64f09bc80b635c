// A diff's JSON form as printable text, before either layout.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/json_fwd.h"

namespace minke::cli {

struct DiffRow {
  std::string request, before, after, remark;
};

struct DiffSection {
  std::string title;
  std::vector<DiffRow> rows;
  std::vector<std::string> doubts;
  size_t left_out = 0;  // Rows.

  // "2 changes, 1 unproven"
  std::string counts() const;
};

// One of a diff's "changes".
DiffRow change_row(const Json& change);

std::vector<DiffSection> sections_of(const Json& diff);

// The causes of the changes, and the controllers that were assumed.
std::vector<std::string> closing_lines(const Json& diff);

// Empty if nothing is proven.
std::string proven_text(const Json& diff);

}  // namespace minke::cli

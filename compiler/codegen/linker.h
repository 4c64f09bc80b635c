#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/codegen/pieces.h"
#include "runtime/base/result.h"

namespace minke::codegen {

// Joins the ELF objects of a matcher's pieces, and resolves every reference in them. The result
// starts with the matcher's entry, and runs at any address that is a multiple of kCodeAlignment.
Result<std::string> link_pieces(std::span<const Piece> pieces,
                                std::span<const std::string_view> objects);

}  // namespace minke::codegen

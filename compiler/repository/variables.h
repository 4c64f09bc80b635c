// ${NAME} in manifests, as Flux and envsubst fill it in.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace minke::repository {

// A variable with no value is known to be set, but not to what: its Secret is encrypted.
using Variables = std::map<std::string, std::optional<std::string>, std::less<>>;

bool is_variable_name(std::string_view name);

// As Flux's postBuild does it, with defaults such as ${NAME:=x} and $${NAME} for the text itself.
// A variable with no value and no default stays as ${NAME}.
std::string substitute_as_flux(std::string_view text, const Variables& variables);

// Fills in only these variables, and leaves all else.
std::string substitute_known(std::string_view text, const Variables& variables);

// Replaces each ${NAME} by a stand-in: a word of the same length that is valid in a host or a name,
// and that no other variable has.
std::string with_stand_ins(std::string_view text);

// For output: turns each stand-in that this process has made back into its ${NAME}.
std::string without_stand_ins(std::string text);

}  // namespace minke::repository

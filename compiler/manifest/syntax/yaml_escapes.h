#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace minke::manifest {

// In double quotes kubectl takes \' and refuses \/, and libyaml does the opposite. This gives a
// text that libyaml reads as kubectl reads `text`, or nothing if that is `text` itself.
std::optional<std::string> with_kubectl_escapes(std::string_view text);

}  // namespace minke::manifest

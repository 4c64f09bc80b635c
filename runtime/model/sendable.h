// What the gateway may write into a message on an action's word. The compiler keeps to this, and
// the loader checks it again, so the proxy need not.
#pragma once

#include <string_view>

#include "runtime/model/action.h"

namespace minke {

// Host, and the headers that frame a message or concern one hop. Each connection has its own, so no
// edit touches them. `name` is in lower case.
bool is_reserved_header(std::string_view name);

// It holds no space, no control character and nothing outside ASCII.
bool is_visible(std::string_view text);

// It cannot lead out of the folder that it is looked up in.
bool is_file_name(std::string_view name);

bool is_header_name(std::string_view text);

// It holds no control character but a tab, and neither starts nor ends with white space.
bool is_header_value(std::string_view text);

// Names what the action has that the gateway cannot carry out. Empty if there is nothing.
std::string_view why_unsendable(const Action& action);

}  // namespace minke

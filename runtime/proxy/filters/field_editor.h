#pragma once

#include <forward_list>
#include <string>

#include "runtime/http/message.h"
#include "runtime/model/headers.h"

namespace minke::proxy {

// Makes HeaderEdits to a message's fields. Their text then lies in the edits and in this object.
class FieldEditor {
 public:
  void apply(const HeaderEdits& edits, http::Fields& fields);

 private:
  void add(std::string_view name, std::string_view value, http::Fields& fields);

  std::forward_list<std::string> joined_;
};

}  // namespace minke::proxy

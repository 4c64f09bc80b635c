// RequestHeaderModifier and ResponseHeaderModifier. The loader has made sure that no edit touches
// framing, and that no text breaks a line.
#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/proxy/filters/field_editor.h"
#include "runtime/proxy/filters/filter.h"

namespace minke::proxy {
namespace {

bool removes(const HeaderEdits& edits, std::string_view name) {
  return std::ranges::any_of(edits.edits(), [&](const auto& edit) {
    return edit.second.removes && equals_ignoring_case(edit.first, name);
  });
}

void make_removals(const HeaderEdits& edits, http::Fields& fields) {
  std::erase_if(fields, [&](const http::HeaderField& field) { return removes(edits, field.name); });
}

class HeaderFilter final : public Filter {
 public:
  explicit HeaderFilter(const FilterSettings& settings) : settings_(settings) {}

  // The last field is the gateway's own Via, without which a loop would never end.
  void on_request_head(http::Fields& fields) override {
    const http::HeaderField own_via = fields.back();
    fields.pop_back();
    editor_.apply(settings_.request, fields);
    fields.push_back(own_via);
  }

  // Some backends add trailers to the head's fields, which would bring back what was removed.
  void on_request_trailers(http::Fields& fields) override {
    make_removals(settings_.request, fields);
  }

  void on_response_head(http::ResponseHead& head, http::Fields& fields) override {
    editor_.apply(settings_.response, fields);
    head.needs_server = !removes(settings_.response, "server");
    head.needs_date = !removes(settings_.response, "date");
  }

  void on_other_response_fields(http::Fields& fields) override {
    make_removals(settings_.response, fields);
  }

 private:
  const FilterSettings& settings_;
  FieldEditor editor_;
};

}  // namespace

FilterPtr header_filter(const FilterSettings& settings) {
  return std::make_unique<HeaderFilter>(settings);
}

}  // namespace minke::proxy

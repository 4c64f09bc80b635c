#include "compiler/convert/names.h"

#include <fmt/core.h>

#include "compiler/objects/names.h"
#include "runtime/base/text.h"

namespace minke::convert {

std::string as_name(std::string_view text) {
  constexpr size_t kLongest = 240;  // It leaves room for a number.
  if (text.size() <= kLongest && !manifest::dns_subdomain(text)) return std::string(text);
  std::string name;
  for (const char c : text.substr(0, kLongest)) {
    if (is_alnum(c)) {
      name += to_lower(c);
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "unnamed" : name;
}

std::string Names::take(std::string_view kind, std::string_view name_space,
                        std::string_view wanted) {
  const std::string base = as_name(wanted), scope = fmt::format("{}/{}/", kind, name_space);
  for (size_t& number = next_numbers_[scope + base];;) {
    std::string name = ++number == 1 ? base : fmt::format("{}-{}", base, number);
    const manifest::Object* other = catalog_->find(kind, name_space, name);
    const manifest::Entry* maker = other != nullptr ? other->label(kMakerLabel) : nullptr;
    const bool is_free = other == nullptr || (maker != nullptr && maker->value.value == kMaker);
    if (is_free && taken_.insert(scope + name).second) return name;
  }
}

}  // namespace minke::convert

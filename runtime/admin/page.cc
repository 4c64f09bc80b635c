#include "runtime/admin/page.h"

#include <array>

namespace minke::admin {
namespace {

struct NamedText {
  std::string_view path;
  std::string_view text;
};

#include "page_files.inc"

}  // namespace

std::optional<PageFile> page_file(std::string_view path) {
  if (path == "/") path = "/page.html";
  for (const NamedText& file : kPageFiles) {
    if (file.path != path) continue;
    return PageFile{path.ends_with(".js")    ? "text/javascript; charset=utf-8"
                    : path.ends_with(".css") ? "text/css; charset=utf-8"
                                             : "text/html; charset=utf-8",
                    file.text};
  }
  return std::nullopt;
}

}  // namespace minke::admin

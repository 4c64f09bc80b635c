#include "runtime/admin/page.h"

namespace minke::admin {
namespace {

#include "page_files.inc"

}  // namespace

std::optional<PageFile> page_file(std::string_view path) {
  if (path == "/") return PageFile{"text/html; charset=utf-8", kPageHtml};
  if (path == "/page.css") return PageFile{"text/css; charset=utf-8", kPageCss};
  if (path == "/page.js") return PageFile{"text/javascript; charset=utf-8", kPageJs};
  return std::nullopt;
}

}  // namespace minke::admin

#include "compiler/lint/rule.h"

#include <algorithm>

#include "compiler/objects/field.h"
#include "compiler/routes/annotations.h"
#include "runtime/base/text.h"

namespace minke::lint {

Problem& Report::add(std::shared_ptr<const Source> source, Span span, std::string message) {
  Problem& problem = problems_.emplace_back();
  problem.rule = rule_.name;
  problem.group = rule_.group;
  problem.severity = rule_.severity;
  problem.fallout = rule_.fallout;
  problem.message = std::move(message);
  problem.source = std::move(source);
  problem.span = span;
  return problem;
}

Problem& Report::add(const manifest::Object& object, const routes::Written& at,
                     std::string message) {
  Problem& problem =
      add(object.source, at.span.line != 0 ? at.span : object.span, std::move(message));
  problem.subject = &object;
  problem.object = object.id();
  problem.field = at.path;
  problem.helm_template = object.helm_template;
  return problem;
}

Problem& Report::add(const manifest::Object& object, const manifest::Entry& annotation,
                     std::string message) {
  return add(object, routes::Written{"", annotation.key.span, routes::annotation_field(annotation)},
             std::move(message));
}

std::string title(const manifest::Object& object) {
  return fmt::format("{} {}{}{}", object.kind, object.name_space,
                     object.name_space.empty() ? "" : "/", object.name.value);
}

std::string cite(const manifest::Object& object, Span span) {
  return fmt::format("{} ({}:{})", title(object), object.source->name(),
                     span.line != 0 ? span.line : object.span.line);
}

std::string quote(std::string_view text) { return manifest::in_quotes(text); }

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return is_alnum(c) || std::string_view("%+,-./:=@_").contains(c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

std::string example_url(std::string_view host, std::string_view target) {
  if (host.starts_with('*')) return fmt::format("http://a{}{}", host.substr(1), target);
  if (host.ends_with('*'))
    return fmt::format("http://{}test{}", host.substr(0, host.size() - 1), target);
  return fmt::format("http://{}{}", host.empty() ? "other.invalid" : host, target);
}

}  // namespace minke::lint

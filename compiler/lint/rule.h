// How a rule is written: one file in the folder of its group, which defines a Rule with its help
// and its check, and a line in catalogue.cc.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diag/finding.h"
#include "compiler/lint/subject.h"

namespace minke::lint {

// The commands that run a rule, besides lint.
enum class RunsIn {
  kLintOnly,
  kServing,       // compile and sync.
  kEveryCommand,  // Also those that only answer questions: it changes or threatens their answer.
};

// What --skip-invalid does about an error.
enum class Fallout {
  kClose,   // The object's paths answer 503.
  kForbid,  // They answer 403.
  kDrop,    // The table leaves out what is at fault, and the rest of the object serves.
  kStop,    // Nothing safe can be built.
};

class Report;

struct Rule {
  std::string_view name;  // Users write it in settings, so it never changes.
  Group group = Group::kRouting;
  Severity severity = Severity::kWarning;
  RunsIn runs_in = RunsIn::kLintOnly;
  Fallout fallout = Fallout::kClose;
  std::string_view summary;
  std::string_view help;  // Markdown that also reads well as plain text.

  void (*check_input)(const Input&, Report&) = nullptr;      // Once.
  void (*check_routing)(const Routing&, Report&) = nullptr;  // For each table.
  const routes::Controller* only_under = nullptr;  // The catalogue sets it for a controller's rule.
};

// A finding, with what the driver needs to judge it.
struct Problem : Finding {
  Fallout fallout = Fallout::kClose;
  const manifest::Object* subject = nullptr;
  std::vector<const manifest::Object*> involved;  // Other objects whose change may have caused it.
  std::string method;                             // Of the example, if it is not GET.
};

// Takes one rule's findings. Each call returns its Problem, to add notes, an example and a fix to.
class Report {
 public:
  Report(const Rule& rule, std::deque<Problem>& problems) : rule_(rule), problems_(problems) {}

  Problem& add(const manifest::Object& object, const routes::Written& at, std::string message);
  Problem& add(const manifest::Object& object, const manifest::Entry& annotation,
               std::string message);
  Problem& add(std::shared_ptr<const Source> source, Span span, std::string message);

 private:
  const Rule& rule_;
  std::deque<Problem>& problems_;
};

// "Ingress shop/api"
std::string title(const manifest::Object& object);

// "Ingress shop/api (teams/api.yaml:11)", at the object's start if the span is nowhere.
std::string cite(const manifest::Object& object, Span span = {});

// In quotes, and cut short if it is long.
std::string quote(std::string_view text);

// As one word of a shell command, for people to copy.
std::string shell_word(std::string_view text);

// A URL for a host as a rule writes it, which may be a wildcard or empty.
std::string example_url(std::string_view host, std::string_view target);

}  // namespace minke::lint

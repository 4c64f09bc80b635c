#include "compiler/apis/gateway/schema/language.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/base/text.h"

namespace minke::gateway::schema {
namespace {

using Type = Shape::Type;

// It bounds the time that a list far past its limit can take.
constexpr size_t kMostCompared = 128;

std::string entries_text(size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "entry" : "entries");
}

std::string advice_on_choice(std::string_view value, const Schema& schema) {
  const auto meant = std::ranges::find_if(schema.choices, [&](std::string_view choice) {
    return equals_ignoring_case(choice, value) || (value.size() > 3 && choice.contains(value));
  });
  if (meant != schema.choices.end()) return fmt::format("did you mean {}?", in_quotes(*meant));
  return join(manifest::did_you_mean(value, schema.choices), "");
}

class Checker {
 public:
  void check_value(const Field& field, const Schema& schema) {
    if (schema.is_experimental) return report_experimental(field, field.name());
    if (schema.type == Type::kString && field.is(NodeType::kString)) check_text(field, schema);
    if (schema.type == Type::kInt64 && field.is(NodeType::kInteger)) check_number(field, schema);
    if (schema.type == Type::kList && field.is(NodeType::kList)) check_list(field, schema);
    if (schema.type == Type::kMap && field.is(NodeType::kMap)) check_map(field, schema);
    if (schema.type == Type::kStruct && field.is(NodeType::kMap)) check_object(field, schema);
    if (schema.cross_rule) pending_.emplace_back(schema.cross_rule, field);
  }

  // Like the server, it runs none of them once a field is missing, too long or none of its choices.
  void run_cross_rules() const {
    if (is_malformed_) return;
    for (const auto& [rule, field] : pending_) rule(field);
  }

 private:
  static void report_experimental(const Field& field, std::string_view what) {
    field.mark_not_understood();
    field
        .report(manifest::kExperimentalField,
                fmt::format("{} is only in Gateway API's experimental channel", what))
        .fix = "remove it, or turn this rule off if your clusters have the experimental CRDs";
  }

  void check_choice(const Field& field, std::string_view value, const Schema& schema) {
    if (std::ranges::find(schema.choices, value) != schema.choices.end()) return;
    is_malformed_ = true;
    field.mark_not_understood();
    const std::vector<std::string> others(schema.choices.begin(), schema.choices.end() - 1);
    Finding& finding = field.report_invalid(
        fmt::format("must be {} or {}", join(others, ", "), schema.choices.back()));
    if (schema.type != Type::kString) return;
    if (std::string advice = advice_on_choice(value, schema); !advice.empty())
      finding.notes.push_back(std::move(advice));
  }

  void check_text(const Field& field, const Schema& schema) {
    const std::string_view value = field.view();
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    if (!schema.choices.empty()) {
      check_choice(field, value, schema);
    } else if (std::cmp_greater(value.size(), schema.most) &&
               std::ranges::count_if(value, starts_character) > schema.most) {
      is_malformed_ = true;
      field.report_invalid(fmt::format("is longer than {} characters", schema.most));
    } else if (value.empty() && schema.least > 0) {
      field.report_invalid("may not be empty");
    } else if (schema.pattern) {
      field.check(schema.pattern);
    }
  }

  void check_number(const Field& field, const Schema& schema) {
    const int64_t value = field.node().integer;
    if (!schema.choices.empty()) {
      check_choice(field, std::to_string(value), schema);
    } else if (value < schema.least && schema.most == INT32_MAX) {
      field.report_invalid(fmt::format("must be at least {}", schema.least));
    } else if (value < schema.least || value > schema.most) {
      field.report_invalid(fmt::format("must be between {} and {}", schema.least, schema.most));
    }
  }

  void check_size(const Field& field, size_t size, const Schema& schema) {
    if (std::cmp_less(size, schema.least)) field.report_missing();
    if (std::cmp_less_equal(size, schema.most)) return;
    is_malformed_ = true;
    field.report_invalid(fmt::format("has {}, and may have {}", entries_text(size), schema.most));
  }

  static void check_unique(const Field& list, std::string_view key) {
    const std::span<const Node> elements = list.node().children;
    const auto identity = [&](const Node& element) {
      const Node* node = key.empty() ? &element : element.find(key);
      return node ? node->text : std::string_view();
    };
    for (size_t i = 1; i < std::min(elements.size(), kMostCompared); ++i) {
      const std::string_view value = identity(elements[i]);
      if (value.empty() || std::ranges::count(elements.first(i), value, identity) != 1) continue;
      const Field repeat = list.elements()[static_cast<uint32_t>(i)];
      blame(repeat, key.empty() ? repeat : repeat[key], manifest::kConflictingFields,
            fmt::format("{} repeats the {} {}", repeat.name(), key.empty() ? "value" : key,
                        in_quotes(value)));
    }
  }

  void check_list(const Field& field, const Schema& schema) {
    check_size(field, field.node().children.size(), schema);
    for (const Field& element : field.elements()) {
      if (element) {
        check_value(element, schema.members[0].schema);
      } else {
        is_malformed_ = true;
        element.report_missing().fix = "remove it";
      }
    }
    if (schema.is_unique) check_unique(field, schema.unique_key);
  }

  // Here and in an object, the server drops an entry whose value is null.
  void check_map(const Field& field, const Schema& schema) {
    size_t size = 0;
    for (const Field& entry : field.entries()) {
      if (!entry) continue;
      ++size;
      check_value(entry, schema.members[0].schema);
    }
    check_size(field, size, schema);
  }

  // An experimental field may bring a `type` with it, as externalAuth brings ExternalAuth.
  static bool is_experimental_type(const Field& entry, const Schema& parent) {
    const auto brings_it = [&](const Schema::Member& member) {
      return member.schema.is_experimental && equals_ignoring_case(member.name, entry.view()) &&
             is_upper(entry.view().front()) && member.name.substr(1) == entry.view().substr(1);
    };
    return entry.node().key == "type" && std::ranges::any_of(parent.members, brings_it);
  }

  void check_object(const Field& field, const Schema& schema) {
    for (const Field& entry : field.entries()) {
      if (!entry) continue;
      const auto member =
          std::ranges::find(schema.members, entry.node().key, &Schema::Member::name);
      if (member == schema.members.end()) {
        entry.mark_not_understood();
      } else if (!is_experimental_type(entry, schema)) {
        check_value(entry, member->schema);
      } else if (field.node().children.size() == 1) {
        report_experimental(entry, entry.view());
      }
    }
    for (const Schema::Member& member : schema.members) {
      if (member.presence == kOptional || has(field.node(), member.name)) continue;
      is_malformed_ = true;
      Finding& finding = field[member.name].report_missing();
      if (member.name == "group")
        finding.fix = R"(for a core kind such as Service, write group: "")";
    }
  }

  bool is_malformed_ = false;
  std::vector<std::pair<CrossRule, Field>> pending_;
};

}  // namespace

Schema Schema::unique(std::string_view key) && {
  is_unique = true;
  unique_key = key;
  return std::move(*this);
}

Schema Schema::where(CrossRule rule) && {
  cross_rule = rule;
  return std::move(*this);
}

Schema Schema::with(std::initializer_list<Member> more) && {
  members.insert(members.end(), more);
  return std::move(*this);
}

Shape Schema::shape() const {
  Shape shape{type};
  for (const Member& member : members)
    shape.members.push_back({member.name, member.schema.shape()});
  return shape;
}

Schema text(int32_t least, int32_t most, manifest::TextRule pattern) {
  return {.type = Type::kString, .least = least, .most = most, .pattern = pattern};
}

Schema one_of(std::vector<std::string_view> choices) {
  return {.type = Type::kString, .choices = std::move(choices)};
}

Schema number(int32_t least, int32_t most) {
  return {.type = Type::kInt64, .least = least, .most = most};
}

Schema number_among(std::vector<std::string_view> choices) {
  return {.type = Type::kInt64, .choices = std::move(choices)};
}

Schema boolean() { return {.type = Type::kBool}; }

Schema list(Schema element, int32_t least, int32_t most) {
  return {.type = Type::kList, .members = {{"", std::move(element)}}, .least = least, .most = most};
}

Schema map(Schema value, int32_t most) {
  return {.type = Type::kMap, .members = {{"", std::move(value)}}, .most = most};
}

Schema object(std::initializer_list<Schema::Member> members) {
  return {.type = Type::kStruct, .members = members};
}

Schema experimental() { return {.is_experimental = true}; }

void check(const Field& field, const Schema& schema) {
  Checker checker;
  checker.check_value(field, schema);
  checker.run_cross_rules();
}

bool has(const Node& map, std::string_view key) {
  const Node* node = map.find(key);
  return node && !node->is(NodeType::kNull);
}

size_t size_of(const Node& map, std::string_view key) {
  const Node* node = map.find(key);
  if (!node) return 0;
  return std::ranges::count_if(node->children,
                               [](const Node& child) { return !child.is(NodeType::kNull); });
}

std::string_view value_or(const Node& map, std::string_view key, std::string_view otherwise) {
  const Node* node = map.find(key);
  return node && node->is(NodeType::kString) ? node->text : otherwise;
}

void blame(const Field& field, const Field& culprit, const manifest::ReadingRule& rule,
           std::string message, std::string fix) {
  Finding& finding = field.report(rule, std::move(message));
  finding.span = culprit.span();
  finding.fix = std::move(fix);
}

void check_variants(const Field& field, std::span<const Variant> variants) {
  const std::string_view actual = field.node().string_at("type");
  for (const auto& [type, key] : variants) {
    const bool is_present = has(field.node(), key);
    if (is_present && type != actual) {
      blame(field, field[key], manifest::kConflictingFields,
            fmt::format("{} does not go with type {}", key, actual),
            fmt::format("remove it, or write type: {}", type));
    } else if (!is_present && type == actual) {
      blame(field, field["type"], manifest::kMissingField,
            fmt::format("{} has type {}, but no {}", field.name(), type, key));
    }
  }
}

}  // namespace minke::gateway::schema

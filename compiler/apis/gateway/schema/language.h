// A small language for what a CRD says of a value: its type, its limits, and rules across fields.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/objects/shape.h"

namespace minke::gateway::schema {

using manifest::Fault;
using manifest::Field;
using manifest::in_quotes;
using manifest::Node;
using manifest::NodeType;
using manifest::Shape;

// It stands for the CEL rules of one list or object. The server fills in defaults before it runs
// them, so it must read a field that has a default with value_or().
using CrossRule = void (*)(const Field&);

struct Schema {
  struct Member;

  Shape::Type type = Shape::Type::kAny;
  std::vector<Member> members;  // A list or a map has one, without a name.
  int32_t least = 0;            // Of a number, of a text's characters, or of a list's elements.
  int32_t most = INT32_MAX;
  manifest::TextRule pattern = nullptr;
  std::vector<std::string_view> choices;
  bool is_experimental = false;
  bool is_unique = false;
  std::string_view unique_key;  // Empty if whole elements are compared.
  CrossRule cross_rule = nullptr;

  Schema unique(std::string_view key = {}) &&;
  Schema where(CrossRule rule) &&;
  Schema with(std::initializer_list<Member> more) &&;

  Shape shape() const;
};

enum Presence : bool { kOptional, kRequired };

struct Schema::Member {
  std::string_view name;
  Schema schema;
  Presence presence = kOptional;
};

Schema text(int32_t least = 0, int32_t most = INT32_MAX, manifest::TextRule pattern = nullptr);
Schema one_of(std::vector<std::string_view> choices);
Schema number(int32_t least, int32_t most = INT32_MAX);
Schema number_among(std::vector<std::string_view> choices);
Schema boolean();
Schema list(Schema element, int32_t least = 0, int32_t most = INT32_MAX);
Schema map(Schema value, int32_t most = INT32_MAX);
Schema object(std::initializer_list<Schema::Member> members);
Schema experimental();

// Wrong types and unknown fields are for check_shape() to report.
void check(const Field& field, const Schema& schema);

// For rules across fields.
bool has(const Node& map, std::string_view key);
size_t size_of(const Node& map, std::string_view key);
std::string_view value_or(const Node& map, std::string_view key, std::string_view otherwise);

// The server blames the field that a rule is written on. The finding points at the culprit in it.
void blame(const Field& field, const Field& culprit, const manifest::ReadingRule& rule,
           std::string message, std::string fix = {});

// Of an object whose `type` says which one of its other fields it has.
struct Variant {
  std::string_view type;
  std::string_view key;
};
void check_variants(const Field& field, std::span<const Variant> variants);

}  // namespace minke::gateway::schema

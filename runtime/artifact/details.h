// What a table with listeners needs besides the records of format.h: the section kDetails.
//
// Its values nest and vary in size, so they are packed one after another and read once, when the
// file is loaded. A number, a choice or a flag takes 4 bytes. A text, a list or a map is its size
// and then its elements; an optional value is a flag and then the value; a variant is its index and
// then the value; and a structure is its members, in the order that details.cc lists. That order
// never changes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/model/table.h"

namespace minke {

struct RouteDetail {
  uint32_t action = 0;  // An index into Details::actions.
  Conditions conditions;
  std::string caveat;
};

// The routes of a set that match one path, in order, up to the first that has no condition.
using Candidates = std::vector<uint32_t>;

struct Details {
  std::vector<Listener> listeners;
  std::map<std::string, std::string> authorities;
  std::vector<Absentee> absentees;

  // Each stays packed until a worker needs it, since it is then many times smaller.
  std::vector<std::string> actions;

  // Each of these has one element for each record of its kind.
  std::vector<RouteDetail> routes;
  std::vector<uint32_t> set_listeners;
  std::vector<std::string> origin_dates;
  std::vector<std::optional<BackendTls>> backend_tls;
  std::vector<Certificate> certificates;
  std::vector<Stream> streams;

  // For each automaton. Its answer `route_count + i` stands for list i.
  std::vector<std::vector<Candidates>> candidates;
};

std::string pack(const Details& details);

// The gateway must be able to carry it out: see why_unsendable().
std::string pack(const Action& action);

// These give nothing unless the bytes are exactly one value. They check no index and no text.
std::optional<Details> unpack_details(std::string_view bytes);
std::optional<Action> unpack_action(std::string_view bytes);

}  // namespace minke

#pragma once

#include "compiler/apis/gateway/references.h"
#include "runtime/base/json.h"

namespace minke::gateway {

inline const Fault* first_of(const std::optional<Fault>& fault) {
  return fault ? &*fault : nullptr;
}
inline const Fault* first_of(const std::vector<Fault>& faults) {
  return faults.empty() ? nullptr : faults.data();
}

// One list of conditions.
class ConditionList {
 public:
  explicit ConditionList(const Resource& object) : generation_(object.generation) {}

  ConditionList& add(std::string_view type, bool holds, std::string_view reason,
                     std::string_view message) {
    json.push_back({{"type", type},
                    {"status", holds ? "True" : "False"},
                    {"reason", reason},
                    {"message", message},
                    {"observedGeneration", generation_}});
    return *this;
  }

  // It holds unless there is a fault, whose reason may be replaced.
  ConditionList& unless(std::string_view type, const Fault* fault, std::string_view reason = "") {
    if (fault == nullptr) return add(type, true, type, "");
    if (problem.empty()) problem = fault->message;
    return add(type, false, reason.empty() ? fault->reason : reason, fault->message);
  }

  Json json = Json::array();
  std::string problem;  // The first.

 private:
  int64_t generation_;
};

}  // namespace minke::gateway

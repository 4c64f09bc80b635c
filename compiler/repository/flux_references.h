// The sources, ConfigMaps and Secrets that Flux's objects name.
#pragma once

#include "compiler/repository/deployers.h"

namespace minke::repository {

// Null if the cluster lacks it.
const Object* find_referent(const Cluster& cluster, const Value& reference,
                            const std::string& own_namespace);

// Of a ConfigMap or a Secret, decoded. What is encrypted stays as it is.
std::map<std::string, std::string> data_of(const Object& object);

bool is_ciphertext(const Object& holder, std::string_view text);

}  // namespace minke::repository

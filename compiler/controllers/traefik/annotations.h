// Which annotations each of the two providers of Ingresses reads.
#pragma once

#include <optional>
#include <string>

#include "compiler/objects/objects.h"

namespace minke::traefik {

inline constexpr std::string_view kOwnPrefix = "traefik.ingress.kubernetes.io/";
inline constexpr std::string_view kNginxPrefix = "nginx.ingress.kubernetes.io/";

// "priority" for router.priority under "router.", in lower case. Nothing for any other key.
std::optional<std::string> name_under(const manifest::Entry& annotation, std::string_view group);

bool own_provider_reads(std::string_view key);
bool nginx_provider_reads(std::string_view key);

// For Controller::models_annotation. An annotation that is not read has no meaning to compare.
bool models_own_annotation(std::string_view key);
bool models_nginx_annotation(std::string_view key);

}  // namespace minke::traefik

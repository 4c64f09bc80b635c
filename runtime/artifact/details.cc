#include "runtime/artifact/details.h"

#include <cstring>
#include <limits>
#include <tuple>
#include <type_traits>

namespace minke {
namespace {

template <typename T, typename Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

// These lists are the format, for writing and reading alike. A type that has none is never stored.
auto members(Is<Place> auto& v) { return std::tie(v.line, v.column, v.length); }
auto members(Is<ClientValidation> auto& v) { return std::tie(v.authorities, v.is_optional); }
auto members(Is<Listener> auto& v) {
  return std::tie(v.name, v.port, v.transport, v.host_kind, v.host, v.origin, v.place, v.clients);
}
auto members(Is<Absentee> auto& v) { return std::tie(v.origin, v.place, v.hosts, v.reason); }
auto members(Is<BackendTls> auto& v) {
  return std::tie(v.server_name, v.alternative_names, v.authorities, v.client_certificate);
}
auto members(Is<Certificate> auto& v) {
  return std::tie(v.host, v.name_space, v.secret, v.origin, v.listener);
}
auto members(Is<StreamShare> auto& v) { return std::tie(v.weight, v.backend); }
auto members(Is<Stream> auto& v) {
  return std::tie(v.mode, v.host, v.port, v.secret, v.backend, v.origin, v.place, v.host_kind,
                  v.listener, v.shares);
}
auto members(Is<Attribute> auto& v) { return std::tie(v.source, v.name); }
auto members(Is<OneOf> auto& v) { return std::tie(v.values); }
auto members(Is<RegexText> auto& v) { return std::tie(v.text, v.written); }
auto members(Is<Condition> auto& v) { return std::tie(v.on, v.test); }
auto members(Is<RouteDetail> auto& v) { return std::tie(v.action, v.conditions, v.caveat); }
auto members(Is<Details> auto& v) {
  return std::tie(v.listeners, v.authorities, v.absentees, v.actions, v.routes, v.set_listeners,
                  v.origin_dates, v.backend_tls, v.certificates, v.streams, v.candidates);
}
auto members(Is<Template::Piece> auto& v) { return std::tie(v.part, v.text); }
auto members(Is<Template> auto& v) { return std::tie(v.pieces, v.written); }
auto members(Is<ReplacePrefix> auto& v) { return std::tie(v.strips_match, v.prefix); }
auto members(Is<ReplacePath> auto& v) { return std::tie(v.path); }
auto members(Is<HeaderEdits::Edit> auto& v) { return std::tie(v.name, v.removes, v.added); }
auto members(Is<Mirror> auto& v) { return std::tie(v.backend, v.numerator, v.denominator); }
auto members(Is<Cors> auto& v) {
  return std::tie(v.origins, v.methods, v.headers, v.exposed, v.credentials, v.max_age);
}
auto members(Is<Extras> auto& v) { return std::tie(v.mirrors, v.cors, v.not_understood); }
auto members(Is<Edits> auto& v) {
  return std::tie(v.host, v.path, v.request, v.response, v.extras);
}
auto members(Is<Timeouts> auto& v) {
  return std::tie(v.connect_ms, v.write_ms, v.read_ms, v.request_ms, v.call_ms);
}
auto members(Is<Respond> auto& v) { return std::tie(v.status, v.reason); }
auto members(Is<Share> auto& v) { return std::tie(v.weight, v.to, v.edits); }
auto members(Is<Forward> auto& v) {
  return std::tie(v.shares, v.edits, v.timeouts, v.retries, v.first_is_primary);
}
auto members(Is<Redirect> auto& v) {
  return std::tie(v.status, v.location, v.path, v.reason, v.response, v.extras);
}
auto members(Is<KeepPath> auto& /*v*/) { return std::tie(); }

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <Number T>
constexpr uint32_t highest() {
  if constexpr (std::is_integral_v<T>) {
    return std::numeric_limits<T>::max();
  } else if constexpr (Is<T, Template::Part>) {
    return static_cast<uint32_t>(T::kQuery);
  } else if constexpr (Is<T, Attribute::Source>) {
    return static_cast<uint32_t>(T::kCookie);
  } else {
    static_assert(!kEnumNames<T>.empty());
    return kEnumNames<T>.size() - 1;
  }
}

class Packer {
 public:
  template <typename T>
  void put(const T& value) {
    if constexpr (Number<T>) {
      const auto number = static_cast<uint32_t>(value);
      bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    } else if constexpr (requires { members(value); }) {
      std::apply([&](const auto&... member) { (put(member), ...); }, members(value));
    } else {
      static_assert(Is<T, BuildPath> || Is<T, Unknown>);
    }
  }

  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }

  template <typename T>
  void put(const std::vector<T>& list) {
    put(list.size());
    for (const T& element : list) put(element);
  }

  void put(const std::map<std::string, std::string>& map) {
    put(map.size());
    for (const auto& [key, value] : map) {
      put(key);
      put(value);
    }
  }

  void put(const HeaderEdits& edits) {
    put(edits.edits().size());
    for (const auto& [name, edit] : edits.edits()) put(edit);
  }

  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <typename... T>
  void put(const std::variant<T...>& value) {
    put(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }

  std::string bytes;
};

// A list grows only as its elements are read, so a false size costs no memory.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  std::optional<T> whole() {
    T value = next<T>();
    if (failed_ || !rest_.empty()) return std::nullopt;
    return value;
  }

 private:
  template <typename T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  std::string_view take(size_t size) {
    failed_ |= size > rest_.size();
    const std::string_view taken = rest_.substr(0, failed_ ? 0 : size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename T>
  void get(T& value) {
    if constexpr (Number<T>) {
      uint32_t number = 0;
      take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
      failed_ |= number > highest<T>();
      value = static_cast<T>(failed_ ? 0 : number);
    } else if constexpr (requires { members(value); }) {
      std::apply([&](auto&... member) { (get(member), ...); }, members(value));
    } else {
      failed_ = true;
    }
  }

  void get(std::string& text) { text = take(next<uint32_t>()); }

  template <typename T>
  void get(std::vector<T>& list) {
    for (auto left = next<uint32_t>(); left > 0 && !failed_; --left) get(list.emplace_back());
  }

  void get(std::map<std::string, std::string>& map) {
    for (auto left = next<uint32_t>(); left > 0 && !failed_; --left) get(map[next<std::string>()]);
  }

  void get(HeaderEdits& edits) {
    for (HeaderEdits::Edit& edit : next<std::vector<HeaderEdits::Edit>>()) {
      if (edit.removes) edits.remove(edit.name);
      for (std::string& value : edit.added) edits.add(edit.name, std::move(value));
    }
  }

  template <typename T>
  void get(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }

  template <typename... T>
  void get(std::variant<T...>& value) {
    const auto index = next<uint32_t>();
    failed_ |= index >= sizeof...(T);
    uint32_t position = 0;
    ((position++ == index ? void(value = next<T>()) : void()), ...);
  }

  std::string_view rest_;
  bool failed_ = false;
};

std::string packed(const auto& value) {
  Packer packer;
  packer.put(value);
  return std::move(packer.bytes);
}

}  // namespace

std::string pack(const Details& details) { return packed(details); }
std::string pack(const Action& action) { return packed(action); }

std::optional<Details> unpack_details(std::string_view bytes) {
  return Unpacker(bytes).whole<Details>();
}
std::optional<Action> unpack_action(std::string_view bytes) {
  return Unpacker(bytes).whole<Action>();
}

}  // namespace minke

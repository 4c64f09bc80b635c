#pragma once

namespace minke::net {

// An object and one of its methods: half the size of std::function, of which every connection
// would hold several.
class Callback {
 public:
  Callback() = default;

  template <auto Method, typename T>
  static Callback to(T* object) {
    return {[](void* self) { (static_cast<T*>(self)->*Method)(); }, object};
  }

  void operator()() const { call_(object_); }

 private:
  Callback(void (*call)(void*), void* object) : call_(call), object_(object) {}

  void (*call_)(void*) = [](void*) {};
  void* object_ = nullptr;
};

}  // namespace minke::net

// Prometheus's text format, version 0.0.4.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace minke::observe {

struct Metrics;

// `name="value",name="value"`, escaped.
std::string label_text(std::initializer_list<std::pair<std::string_view, std::string_view>> labels);

class Exposition {
 public:
  static constexpr std::string_view kContentType = "text/plain; version=0.0.4; charset=utf-8";

  // Each starts a family, to which the samples that follow belong.
  Exposition& counter(std::string_view name, std::string_view help) {
    return family(name, "counter", help);
  }
  Exposition& gauge(std::string_view name, std::string_view help) {
    return family(name, "gauge", help);
  }
  Exposition& histogram(std::string_view name, std::string_view help) {
    return family(name, "histogram", help);
  }

  // `labels` comes from label_text(). `suffix` follows the family's name.
  Exposition& sample(uint64_t value, std::string_view labels = "", std::string_view suffix = "");
  Exposition& seconds(double value, std::string_view labels = "", std::string_view suffix = "");

  std::string take() { return std::move(text_); }

 private:
  Exposition& family(std::string_view name, std::string_view type, std::string_view help);
  Exposition& line(std::string_view value, std::string_view labels, std::string_view suffix);

  std::string text_;
  std::string name_;
};

// What the workers have counted.
void expose_traffic(const Metrics& metrics, Exposition& out);

// process_cpu_seconds_total and its usual companions.
void expose_process(Exposition& out);

}  // namespace minke::observe

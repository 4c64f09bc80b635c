// Results go to standard output and the rest to standard error. Colour and progress need a
// terminal.
#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"

namespace minke::cli {

// Call it first. It makes a closed stream, a closed pipe and a limit on a file's size errors like
// any other, so that clean-up still runs.
void guard_streams();

// These two write their text as it is: pass users' text through printable() first.
void print(std::string_view text);
void print_error(std::string_view text);

// Fails if any result could not be written. A reader that closed its pipe wanted no more.
Result<> check_printed();

// One escaped line on standard error.
void report_error(std::string_view message);
void report_warning(std::string_view message);
void report_note(std::string_view message);

enum class Style { kBold, kDim, kRed, kYellow, kGreen, kBlue };

// Adds colour, if the stream is a terminal and NO_COLOR is not set.
class Painter {
 public:
  static Painter for_output();
  static Painter for_errors();

  Painter() = default;
  std::string operator()(Style style, std::string_view text) const;

 private:
  explicit Painter(int fd);
  bool enabled_ = false;
};

// The columns that a terminal gives printable text: none for a combining accent, two for a Chinese
// character.
size_t display_width(const std::string& text);

// Rows as aligned columns, each line with its indent and newline. Empty columns take no room.
std::vector<std::string> align_columns(const std::vector<std::vector<std::string>>& rows,
                                       std::string_view indent = "");

// A count on standard error for work that turns out to be long. It leaves nothing behind.
class Progress {
 public:
  explicit Progress(std::string label) : label_(std::move(label)) {}
  ~Progress();

  void update(size_t done, size_t total);

 private:
  std::string label_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_ =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  bool shown_ = false;
};

}  // namespace minke::cli

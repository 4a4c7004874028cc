#pragma once

#include "runtime/support/Progress.h"

#include <chrono>
#include <string>
#include <string_view>

namespace luthier::driver {

/// Writes a command's whole answer to standard output, or throws.
void printAnswer(std::string_view text);

/// A line of a report, with the values of successive lines aligned.
std::string reportLine(std::string_view label, std::string_view value);

/// Shows how far long work has come and how long the rest will take, if standard error is a
/// terminal. Work that ends quickly shows nothing, and the bar is erased when it goes out of scope.
class ProgressBar {
public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar &) = delete;
  ~ProgressBar() { erase(); }

  void show(double done);
  Progress reporter() {
    return [this](double done) { show(done); };
  }
  /// For when output is about to go to the same terminal.
  void erase();

private:
  using Clock = std::chrono::steady_clock;
  struct Mark {
    Clock::time_point time;
    double done;
  };

  std::string timeLeft(const Mark &now) const;

  std::string label;
  bool isOnTerminal, isVisible = false;
  Mark start;
  /// The pace is measured from the first progress, so that loading keys does not distort it.
  Mark first;
  Clock::time_point nextDrawing;
};

} // namespace luthier::driver

#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace luthier {

/// A refusal whose message is written for the user: it names the cause and the place.
class Error : public std::runtime_error {
public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args &&...args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

} // namespace luthier

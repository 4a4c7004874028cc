#pragma once

#include "runtime/files/Heading.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace luthier {

/// A column that a CSV or ciphertext file has to offer.
struct OfferedColumn {
  std::string name;
  /// A named column never stands in for an argument that has another name.
  bool isNamed;
};

/// From the index of an argument to the index of the column that the user chose for it.
using ChosenColumns = std::map<std::size_t, std::size_t>;

/// Finds a column for each argument. Named arguments take the column of that name; failing an exact
/// match, case, spaces, hyphens and underscores do not count. The other arguments take the columns
/// that are left, in order, and there must be just as many of those.
std::vector<std::size_t> matchColumns(std::span<const Heading> arguments,
                                      std::span<const OfferedColumn> offered,
                                      const ChosenColumns &chosen = {});

} // namespace luthier

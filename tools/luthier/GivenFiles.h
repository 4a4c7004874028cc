// Options of the form NAME=FILE, each of which gives one argument its values.
#pragma once

#include "runtime/files/Descriptor.h"
#include "runtime/files/Heading.h"

#include <span>

namespace luthier::driver {

struct GivenFile {
  Path path;
  /// The argument's columns. Those of all the files follow one another.
  std::span<const Heading> columns;
};

/// Requires exactly one of `assignments` for each argument among `columns`.
std::vector<GivenFile> assignFiles(std::string_view option,
                                   std::span<const std::string> assignments,
                                   std::span<const Heading> columns);

/// Reads files of one record each, side by side.
ClearColumns readSharedValues(std::span<const GivenFile> files);

void appendPaths(std::vector<Path> &paths, std::span<const GivenFile> files);

/// Requires `--input` just where the program has encrypted arguments that differ by row.
void checkTableGiven(const Path &input, const Signature &signature);

} // namespace luthier::driver

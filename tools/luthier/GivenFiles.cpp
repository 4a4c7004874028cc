#include "tools/luthier/GivenFiles.h"

#include "runtime/files/Csv.h"
#include "runtime/files/Wording.h"

#include <algorithm>
#include <map>

namespace luthier::driver {
namespace {

/// A tensor's column has its argument's name, and then an index.
std::string argumentOf(const Heading &column) {
  return column.name.ends_with(']') ? column.name.substr(0, column.name.rfind('[')) : column.name;
}

std::map<std::string, Path> parseAssignments(std::string_view option,
                                             std::span<const std::string> assignments,
                                             std::span<const Heading> columns) {
  std::map<std::string, Path> paths;
  for (const std::string &assignment : assignments) {
    const std::size_t sign = assignment.find('=');
    if (sign == std::string::npos || sign + 1 == assignment.size())
      throw Error("{} takes NAME=FILE, not {}", option, quote(assignment));
    const std::string name = assignment.substr(0, sign);
    if (std::ranges::find(columns, name, argumentOf) == columns.end())
      throw Error("{}: the program has no {} argument named {}", option, option.substr(2),
                  quote(name));
    if (!paths.emplace(name, assignment.substr(sign + 1)).second)
      throw Error("{}: the argument {} is given twice", option, quote(name));
  }
  return paths;
}

} // namespace

std::vector<GivenFile> assignFiles(std::string_view option,
                                   std::span<const std::string> assignments,
                                   std::span<const Heading> columns) {
  const std::map<std::string, Path> paths = parseAssignments(option, assignments, columns);
  std::vector<GivenFile> files;
  while (!columns.empty()) {
    const std::string name = argumentOf(columns.front());
    if (!paths.contains(name))
      throw Error("the {} argument {} has no value; give it with {} {}=FILE", option.substr(2),
                  quote(name), option, name);
    const auto end = std::ranges::find_if(
        columns, [&](const Heading &column) { return argumentOf(column) != name; });
    files.push_back({paths.at(name), {columns.begin(), end}});
    columns = {end, columns.end()};
  }
  return files;
}

ClearColumns readSharedValues(std::span<const GivenFile> files) {
  ClearColumns values;
  for (const GivenFile &file : files) {
    std::uint64_t records = 0;
    readCsv(file.path, file.columns, [&](const ClearColumns &columns, std::size_t rows) {
      if ((records += rows) == 1)
        values.insert(values.end(), columns.begin(), columns.end());
    });
    if (records != 1)
      throw Error("{} has {}, but {} is shared by all rows and takes just one", file.path.string(),
                  countOf(records, "record"), quote(argumentOf(file.columns.front())));
  }
  return values;
}

void appendPaths(std::vector<Path> &paths, std::span<const GivenFile> files) {
  for (const GivenFile &file : files)
    paths.push_back(file.path);
}

void checkTableGiven(const Path &input, const Signature &signature) {
  if (input.empty() && !signature.arguments.empty())
    throw Error("--input is required");
  if (!input.empty() && signature.arguments.empty())
    throw Error("--input: the program has no encrypted argument that differs by row; --shared and "
                "--plain give the others, and `enc.secret` or --all-secret makes one encrypted");
}

} // namespace luthier::driver

#include "runtime/engine/Server.h"

#include "runtime/engine/Conversion.h"
#include "runtime/engine/Machine.h"
#include "runtime/engine/StoredDigit.h"
#include "runtime/support/Error.h"

namespace luthier {
namespace {

std::size_t digitCount(std::span<const ColumnEncoding> columns) {
  std::size_t count = 0;
  for (const ColumnEncoding &column : columns)
    count += column.fields.size();
  return count;
}

} // namespace

struct Server::State {
  Executable program;
  LuthierMachine machine;
  std::vector<ColumnFormat> resultFormats;
};

Server::Server(Executable program, const KeyStore &keys)
    : state(new State{std::move(program), LuthierMachine(keys)}) {
  LuthierMachine &machine = state->machine;
  machine.call(state->program.start);
  if (!machine.scheme || machine.inputCount != digitCount(state->program.arguments) ||
      machine.inputCount > machine.registers.size() ||
      machine.results.size() != digitCount(state->program.results))
    throw Error("the compiled code does not match the program's columns");
  for (const ColumnEncoding &result : state->program.results)
    state->resultFormats.push_back(ColumnFormat::computed(result));
}

Server::~Server() = default;

const std::vector<ColumnFormat> &Server::resultFormats() const { return state->resultFormats; }

std::vector<std::vector<std::byte>> Server::process(std::span<const StoredColumn> arguments,
                                                    std::size_t rows, const Progress &progress) {
  const Executable &program = state->program;
  LuthierMachine &machine = state->machine;
  if (arguments.size() != program.arguments.size() || rows == 0 || rows > chunkRows)
    throw Error("the program takes {} columns of 1 to {} rows at a time, not {} of {}",
                program.arguments.size(), chunkRows, arguments.size(), rows);

  // Converting, if it happens at all, takes about one lookup for each digit.
  double converted = 0;
  const double conversionShare =
      share(machine.inputCount, machine.inputCount + machine.bootstrapCount);
  std::vector<Glwe> digits =
      loadArguments(arguments, program.arguments, rows, *machine.scheme, machine.evaluators,
                    [&](double done) { progress(converted = done * conversionShare); });
  std::ranges::move(digits, machine.registers.begin());

  machine.rows = rows;
  machine.bootstrapsDone = 0;
  machine.progress = partOf(progress, converted, 1 - converted);
  machine.call(program.process);

  std::vector<std::vector<std::byte>> results;
  auto result = machine.results.begin();
  for (const ColumnFormat &format : state->resultFormats) {
    results.emplace_back();
    for (std::size_t digit = 0; digit < format.encoding.fields.size(); ++digit)
      appendDigit(machine.registers.at(*result++), format, rows, results.back());
  }
  progress(1);
  return results;
}

} // namespace luthier

#include "runtime/files/CompiledDirectory.h"
#include "tools/luthier/ClientSide.h"
#include "tools/luthier/PlainArguments.h"
#include "tools/luthier/Planning.h"
#include "tools/luthier/StoredArguments.h"
#include "tools/luthier/Terminal.h"

namespace luthier::driver {
namespace {

std::optional<NativeCache> readFreshCache(const CompiledDirectory &directory,
                                          const ProgramFile &program) {
  try {
    NativeCache cache = NativeCache::read(directory.cachePath());
    if (cache.compatibilityTag != NativeCode::compatibilityTag() ||
        cache.programFingerprint != program.fingerprint())
      return std::nullopt;
    return cache;
  } catch (const Error &) {
    return std::nullopt;
  }
}

/// Failing costs only time on the next run, so a read-only directory is no error.
void tryToStore(const NativeCache &cache, const Path &path, std::span<const Path> inputs) {
  try {
    OutputFile file(path, inputs);
    cache.write(file);
    file.commit();
  } catch (const Error &) {
    return;
  }
}

Program parse(const CompiledDirectory &directory, const ProgramFile &description) {
  const std::string name = directory.programPath().string();
  Program program(description.text, name, "");
  if (signatureOf(program) != description.signature)
    throw Error("{} is damaged: its text does not have the columns of its manifest", name);
  return program;
}

NativeCache nativeCodeOf(const CompiledDirectory &directory, const ProgramFile &description,
                         std::span<const Path> inputs) {
  if (std::optional<NativeCache> cache = readFreshCache(directory, description))
    return std::move(*cache);
  NativeCache cache = buildNativeCache(parse(directory, description), description);
  tryToStore(cache, directory.cachePath(), inputs);
  return cache;
}

} // namespace

void run(const RunOptions &options) {
  const CompiledDirectory directory(options.directory);
  const ProgramFile program = directory.readProgram();
  const Scheme &scheme = knownScheme(program.scheme, directory.programPath());
  const EvalKeyFile keys(options.evalKey);
  const StoredArguments arguments(options.inputs, program.signature, options.choices, keys);
  PlainArguments plain(program.signature, options.plain.assignments);
  const CiphertextLayout layout{.rows = plain.countRows(arguments.rows(), options.plain.rows)};

  std::vector<Path> inputs = options.inputs;
  appendPaths(inputs, plain.files());
  inputs.push_back(options.evalKey);
  const NativeCache cache = nativeCodeOf(directory, program, inputs);
  cache.wiring.checkRows(layout.rows);
  if (const auto missing = keys.missing(scheme.keys()); cache.bootstraps && !missing.empty())
    throw Error("{} is missing {}, which this program needs; `luthier keygen --extend` adds them",
                keys.name(), describe(missing));

  std::optional<Program> source;
  if (std::ranges::any_of(cache.wiring.sources, isPlain))
    plain.addWorkOf(source.emplace(parse(directory, program)));

  for (const Path &file : directory.files())
    inputs.push_back(file);
  OutputFile output(options.output, inputs);
  LoadedProgram loaded(cache, keys);
  Server &server = loaded.server;
  CiphertextWriter writer(output, keys.identity(), program.signature.results,
                          server.resultFormats(),
                          {program.signature.totals, server.totalFormats()});
  ProgressBar bar("Running");
  server.start(storedColumns(arguments.sharedFormats(), arguments.readShared()), plain.shared());
  for (std::uint64_t chunk = 0; chunk < layout.chunks(); ++chunk) {
    const std::size_t rows = layout.rowsOf(chunk);
    const Progress progress =
        partOf(bar.reporter(), share(chunk * chunkRows, layout.rows), share(rows, layout.rows));
    const EncryptedColumns columns = arguments.read(chunk);
    writer.append(server.process(storedColumns(arguments.formats(), columns), rows, progress,
                                 plain.next(rows)),
                  rows);
  }
  const EncryptedColumns totals = server.finish();
  bar.erase();
  writer.commit(totals);
}

} // namespace luthier::driver

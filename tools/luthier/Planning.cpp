#include "tools/luthier/Planning.h"

#include "runtime/bootstrap/Registry.h"
#include "runtime/files/EvalKeyFile.h"
#include "runtime/files/InputFile.h"
#include "runtime/files/Wording.h"
#include "tools/luthier/ClientSide.h"

#include <algorithm>
#include <exception>

namespace luthier::driver {
namespace {

std::vector<Heading> headingsOf(const std::vector<Column> &columns) {
  std::vector<Heading> headings;
  for (const Column &column : columns) {
    headings.push_back({column.name, column.isNamed, column.width, column.isSigned});
    headings.back().validate();
  }
  return headings;
}

/// Ties keep the registry's order. A scheme that cannot run the program drops out, unless none can.
std::vector<Plan> plansFastestFirst(const Program &program, const PlanOptions &options) {
  std::vector<Plan> plans;
  std::exception_ptr firstRefusal;
  for (const Scheme *scheme : schemesOf(options.strategy)) {
    try {
      Plan plan = program.plan(*scheme, options.rows, /*withObject=*/false);
      const auto slower = std::ranges::upper_bound(plans, plan.seconds, {}, &Plan::seconds);
      plans.insert(slower, std::move(plan));
    } catch (const Error &) {
      if (!firstRefusal)
        firstRefusal = std::current_exception();
    }
  }
  if (plans.empty())
    std::rethrow_exception(firstRefusal);
  return plans;
}

void keepWithinBudget(std::vector<Plan> &plans, std::uint64_t budget) {
  const std::uint64_t smallest = evalKeyBytes(*std::ranges::min_element(plans, {}, evalKeyBytes));
  if (smallest > budget)
    throw Error("no plan fits the key budget of {}; the smallest possible evaluation key is {} "
                "bytes ({})",
                describeBytes(budget), smallest, describeBytes(smallest));
  std::erase_if(plans, [&](const Plan &plan) { return evalKeyBytes(plan) > budget; });
}

const Plan &firstWithinKeys(const std::vector<Plan> &plans, const EvalKeyFile &keys) {
  // Even a plan without lookups prefers a scheme whose keys are there, to convert its inputs.
  for (const Plan &plan : plans)
    if (keys.missing(plan.scheme->keys()).empty())
      return plan;
  if (const auto keyless = std::ranges::find_if_not(plans, bootstraps); keyless != plans.end())
    return *keyless;
  throw Error("no plan fits the keys in {}; it is missing {}. Compile without --keys, and add them "
              "with `luthier keygen --extend`",
              keys.name(), describe(keys.missing(plans.front().scheme->keys())));
}

} // namespace

Program loadProgram(const PlanOptions &options) {
  const std::string name = options.program.string();
  if (const std::optional<Preamble> preamble = uncheckedPreamble(options.program))
    throw Error("{} is {}, not MLIR source", name, describe(preamble->kind));
  Program program(readText(options.program), name, options.entry, options.isAllSecret);
  if (program.arguments().empty() || program.results().empty())
    throw Error("{}: the entry function needs at least one argument and one result", name);
  return program;
}

Signature signatureOf(const Program &program) {
  return {headingsOf(program.arguments()), headingsOf(program.results())};
}

bool bootstraps(const Plan &plan) {
  return std::ranges::any_of(
      plan.stages, [](const StageReport &stage) { return stage.lookups + stage.selections > 0; });
}

std::uint64_t evalKeyBytes(const Plan &plan) {
  return evalKeyFileBytes(neededKeys(*plan.scheme, bootstraps(plan)));
}

std::vector<const Scheme *> schemesOf(const std::string &strategy) {
  std::vector<const Scheme *> schemes;
  std::vector<std::string> strategies{"auto"};
  for (const Scheme *scheme : allSchemes()) {
    if (strategy == "auto" || strategy == scheme->strategy())
      schemes.push_back(scheme);
    if (std::ranges::count(strategies, scheme->strategy()) == 0)
      strategies.push_back(scheme->strategy());
  }
  if (schemes.empty())
    throw Error("no scheme offers the strategy {}; this Luthier has {}", quote(strategy),
                quoteList(strategies));
  return schemes;
}

Plan choosePlan(const Program &program, const PlanOptions &options) {
  std::vector<Plan> plans = plansFastestFirst(program, options);
  if (options.keyBudget)
    keepWithinBudget(plans, *options.keyBudget);
  if (options.existingKeys)
    return firstWithinKeys(plans, EvalKeyFile(*options.existingKeys));
  return plans.front();
}

ProgramFile describeProgram(const Program &program, const PlanOptions &options) {
  return {choosePlan(program, options).scheme->name(), options.rows, signatureOf(program),
          program.print()};
}

NativeCache buildNativeCache(const Program &program, const ProgramFile &description) {
  Plan plan = program.plan(*findScheme(description.scheme), description.rows, /*withObject=*/true);
  return {NativeCode::compatibilityTag(), description.fingerprint(), bootstraps(plan),
          std::move(plan.arguments),      std::move(plan.results),   std::move(plan.object)};
}

LoadedProgram::LoadedProgram(const NativeCache &cache, const KeyStore &keys)
    : code(cache.object),
      server({code.start(), code.process(), cache.arguments, cache.results}, keys) {}

} // namespace luthier::driver

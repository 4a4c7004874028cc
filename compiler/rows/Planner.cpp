#include "compiler/rows/Planner.h"

#include "compiler/Passes.h"
#include "compiler/analysis/NoiseAnalysis.h"
#include "compiler/rows/Handover.h"
#include "dialects/enc/Enc.h"
#include "runtime/scheme/Noise.h"

using namespace mlir;

namespace luthier {
namespace {

/// So many merges are as narrow as can be, even in a plan for fewer rows than need them.
constexpr unsigned leastNarrowMerges = 4;

unsigned lineOf(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place ? place.getLine() : 0;
}

ScheduledStage describeStage(const Stage &stage, const Scheme &scheme, PartRole part, size_t rows) {
  StageCost cost = costOf(stage, scheme, rows);
  size_t lookups = llvm::count_if(stage, llvm::IsaPred<lut::LookupOp>);
  ScheduledStage described = {
      part, rows, {lookups, stage.size() - lookups, cost.rotations, cost.batches}, cost.seconds};
  std::map<unsigned, Stage> byLine;
  for (Operation *op : stage)
    byLine[lineOf(op)].push_back(op);
  for (const auto &[line, ops] : byLine) {
    size_t ownLookups = llvm::count_if(ops, llvm::IsaPred<lut::LookupOp>);
    described.lines.push_back(
        {line, ownLookups, ops.size() - ownLookups,
         byLine.size() == 1 ? cost.rotations : costOf(ops, scheme, 1).rotations});
  }
  return described;
}

std::vector<ColumnEncoding> resultEncodings(func::FuncOp function, const Scheme &scheme,
                                            NoiseAnalysis &noise, double noiseFactor) {
  std::vector<ColumnEncoding> results;
  for (OpOperand &digit : function.front().getTerminator()->getOpOperands()) {
    auto field = function.getResultAttrOfType<DenseI32ArrayAttr>(digit.getOperandNumber(),
                                                                 lut::fieldAttribute);
    results.resize(field[0] + 1, {scheme.modulusBits()});
    ColumnEncoding &column = results.back();
    column.fields.push_back({static_cast<unsigned>(field[1]), static_cast<unsigned>(field[2])});
    column.variance = std::max(column.variance, noiseFactor * noise.varianceOf(digit.get()));
  }
  return results;
}

class Planner {
public:
  Planner(const SplitProgram &program, const Scheme &scheme, PassRunner runPasses,
          ObjectEmitter emit)
      : program(program), scheme(scheme), runPasses(runPasses), emit(emit) {}

  Plan run(size_t rows) {
    program.wiring.checkRows(rows);
    plan.scheme = &scheme;
    plan.wiring = program.wiring;
    plan.log2FailureProbability = -std::numeric_limits<double>::infinity();
    if (program.shared)
      plan.otherParts.push_back(add(PartRole::Shared, program.shared.get().clone(), {1}));

    CompiledPart row = add(PartRole::Row, program.row.get().clone(), {rows});
    plan.arguments = std::move(row.arguments);
    plan.results = std::move(row.results);
    plan.object = std::move(row.object);
    for (const ScheduledStage &stage : plan.schedule)
      if (stage.part == PartRole::Row)
        plan.stages.push_back(stage.work);

    if (!program.folds.empty()) {
      Location location = program.row.get().front().getTerminator()->getLoc();
      addMerges(location, rows);
      plan.otherParts.push_back(add(PartRole::Finish, buildFinish(location, program.folds), {1}));
    }
    return std::move(plan);
  }

private:
  void addMerges(Location location, size_t rows) {
    SmallVector<size_t> rounds;
    while (rows > 1)
      rounds.push_back(rows = llvm::divideCeil(rows, mergeFanIn));
    auto addMerge = [&](unsigned merges, ArrayRef<size_t> runs) {
      if (emit || !runs.empty())
        plan.otherParts.push_back(
            add(PartRole::Merge, buildMerge(location, program.folds, merges), runs));
    };
    auto widens = [&](unsigned merges) {
      return llvm::any_of(program.folds, [&](const Fold &fold) {
        return fold.bitsAfter(merges) < fold.mergedBits;
      });
    };
    ArrayRef<size_t> left = rounds;
    for (unsigned merges = 0; widens(merges) && (merges < leastNarrowMerges || !left.empty());
         ++merges) {
      addMerge(merges, left.take_front());
      left = left.drop_front(left.empty() ? 0 : 1);
    }
    addMerge(allMerges, left);
  }

  /// `runs` has the number of rows for each time that the part runs.
  CompiledPart add(PartRole role, Function source, ArrayRef<size_t> runs) {
    OwningOpRef<ModuleOp> module = ModuleOp::create(source->getLoc());
    func::FuncOp function = source.release();
    module->push_back(function);
    CompiledPart part = {role};
    for (Type type : function.getArgumentTypes())
      part.arguments.resize(part.arguments.size() + enc::elementCount(type),
                            scheme.inputEncoding(enc::widthOf(type)));
    Handover handover = handoverOf(part, function.getNumResults());

    uint64_t rows = runs.empty() ? chunkRows : runs.front();
    runPasses(*module,
              [&](OpPassManager &passes) { buildPlanningPipeline(passes, scheme.name(), rows); });
    if (handover.columns.any()) {
      handOver(function, scheme, handover);
      runPasses(*module, [&](OpPassManager &passes) {
        passes.addNestedPass<func::FuncOp>(createManageNoisePass());
        passes.addNestedPass<func::FuncOp>(createSchedulePass({rows}));
      });
    }

    checkNoise(function, part, handover);
    const std::vector<Stage> stages = *stagesOf(function);
    for (size_t count : runs)
      for (const Stage &stage : stages)
        plan.seconds +=
            plan.schedule.emplace_back(describeStage(stage, scheme, role, count)).seconds;
    if (emit)
      part.object = emit(*module);
    return part;
  }

  Handover handoverOf(const CompiledPart &part, unsigned resultCount) const {
    bool runsOnce = part.role == PartRole::Shared, isRow = part.role == PartRole::Row;
    Handover handover = {
        BitVector(resultCount, runsOnce || part.role == PartRole::Merge), {}, runsOnce};
    if (isRow)
      for (const Total &total : program.wiring.totals)
        handover.columns.set(total.result);
    for (auto [index, argument] : llvm::enumerate(part.arguments))
      handover.passableDigits.resize(handover.passableDigits.size() + argument.fields.size(),
                                     runsOnce ||
                                         (isRow && !isBroadcast(program.wiring.sources[index])));
    return handover;
  }

  /// Also fills in the part's results.
  void checkNoise(func::FuncOp function, CompiledPart &part, const Handover &handover) {
    // Packing raises each argument's noise by a small factor, and no digit's by more than that.
    double assumed = scheme.inputEncoding(1).variance;
    bool isPacked =
        part.role == PartRole::Merge || (part.role == PartRole::Row && program.wiring.broadcasts());
    double factor = isPacked ? 1 + packingVariance() / assumed : 1;

    NoiseAnalysis noise(scheme);
    std::optional<double> worst = noise.worstInputVariance(function);
    if (worst)
      plan.log2FailureProbability =
          std::max(plan.log2FailureProbability, scheme.log2FailureProbability(factor * *worst));
    part.results = resultEncodings(function, scheme, noise, factor);
    bool isTooNoisy = isPacked && plan.log2FailureProbability > requiredLog2Failure;
    for (unsigned column : handover.columns.set_bits())
      isTooNoisy |= part.results[column].variance > factor * assumed * (1 + 1e-6);
    if (isTooNoisy)
      throw Error("the scheme {} leaves this program no room to move digits between rows",
                  scheme.name());
  }

  const SplitProgram &program;
  const Scheme &scheme;
  PassRunner runPasses;
  ObjectEmitter emit;
  Plan plan = {};
};

} // namespace

Plan planParts(const SplitProgram &program, const Scheme &scheme, size_t rows, PassRunner runPasses,
               ObjectEmitter emit) {
  return Planner(program, scheme, runPasses, emit).run(rows);
}

} // namespace luthier

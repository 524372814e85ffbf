// The code under test, behind one interface however it was found and wherever it runs.
#pragma once

#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "oracles/formats/mode.h"
#include "reports/report/contract.h"
#include "reports/report/host.h"
#include "reports/tally/finding.h"
#include "reports/tally/layout.h"

namespace lastbit {

// Who makes an array of it: our own loop over single values or over vectors, or the kernel itself.
enum class Form { scalar, vector, array };

struct KernelInfo {
  std::string name;
  std::string op;
  std::string format;
  std::string features{};  // Needed beyond those of its source.
  std::string library{};
  Contract contract{};
  bool saturates = false;
  Form form = Form::array;
  uint32_t arity = 0;  // Zero if only the op tells.
  bool changes_fp_state_on_loading = false;
  bool takes_tensors = false;
  bool served = false;  // In a process that is not ours, which has no guard pages and is slow to call.
};

// Consecutive calls in one layout.
struct Batch {
  Layout layout{};
  Mode mode{};  // Its `flags` asks for each call's exception flags.
  uint32_t arity = 1;
  uint32_t calls = 1;

  [[nodiscard]] size_t elements() const { return size_t{layout.length} * calls; }
};

// What went wrong at an element, as bits, with any exception flags in the low byte. A fault of a whole call
// is at its first element.
using Faults = uint16_t;
namespace fault {
enum : Faults { bounds_read = 1 << 8, bounds_write = 1 << 9, unwritten = 1 << 10, fp_state = 1 << 11 };
}

constexpr std::array<std::pair<Faults, Finding>, 4> findings_of_faults{
    {{fault::bounds_read, Finding::bounds_read},
     {fault::bounds_write, Finding::bounds_write},
     {fault::unwritten, Finding::unwritten},
     {fault::fp_state, Finding::fp_state}}};

// Two blocks, which leaves room to fill a block's last call.
constexpr size_t largest_batch = 2 * block_size;

constexpr size_t blocks_ahead = 128;

// One call on whole tensors. An elementwise kernel takes them too, if they have one side.
struct TensorCall {
  std::vector<std::vector<size_t>> shapes;  // The operands', and then the output's.
  size_t axis = 0;
  double epsilon = 0;
  uint8_t fill = 0;  // Each byte of the output starts as this.
  bool guarded =
      false;  // Whether the tensors end at a guard page. If not, the operands have NaN around them.

  [[nodiscard]] size_t elements(size_t which) const {
    return std::accumulate(shapes[which].begin(), shapes[which].end(), size_t{1}, std::multiplies());
  }
};

using Bytes = std::vector<uint8_t>;
struct TensorResult {
  Bytes output;
  Faults faults = 0;
};
// The operands come one after the other.
using CallTensors = std::function<TensorResult(const TensorCall&, const Bytes& operands)>;

struct Kernel {
  KernelInfo info;
  // `in` has all of one argument, then all of the next. Returns whether it has filled in any faults. A batch
  // of one call in the sweep's layout is made on these very arrays, which must be aligned to a page and have
  // one to spare.
  std::function<bool(const Batch&, std::byte* in, std::byte* out, Faults*)> call;
  // If not null, arrays here need no copying, and a batch in the sweep's layout may have `blocks_ahead`
  // calls.
  std::byte* own_in = nullptr;
  std::byte* own_out = nullptr;
  CallTensors call_tensors{};
};

// A module; with `symbol`, one function of any shared library; or a kernel that another process serves.
struct Source {
  std::string library;  // For Python, "module:function".
  std::string target = "native";
  std::string variant{};
  std::string features{};
  std::string compiler{};
  std::string flags{};

  std::string symbol{};
  std::string call{};
  KernelInfo symbol_info{};
  std::vector<std::string> environment{};  // Its target's. Workers start with these set.
  std::string interpreter{};               // Without one, a served kernel is in lastbit's caller.
  std::string tensors{};
};

struct Description {
  std::string file;
  std::string hash;
  std::vector<KernelInfo> kernels;
  std::string dependencies{};  // A hash of the other code that has been loaded for kernels so far.
};

struct Library {
  Description description;
  std::vector<Kernel> kernels;
};

struct MachineInfo {
  Host host;
  std::string model;
  std::map<std::string, bool>
      features;  // All that lastbit knows of its architecture, and whether it has them.
};

// Where kernels run: this process, or one behind a launcher.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual MachineInfo info() = 0;
  // Runs the library's code. It stays loaded as long as the machine lasts.
  virtual const Library& library(const Source& source) = 0;
};

}  // namespace lastbit

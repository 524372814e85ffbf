#include "harness/kernels/local.h"

#include <lastbit/kernel.h>

#include <algorithm>
#include <bit>
#include <fstream>

#include "harness/kernels/call_form.h"
#include "harness/kernels/host.h"
#include "harness/kernels/kernel_json.h"
#include "harness/kernels/registers.h"
#include "harness/kernels/shared_library.h"
#include "harness/kernels/tensor_stage.h"
#include "oracles/inputs/block.h"
#include "oracles/support/digest.h"
#include "oracles/support/error.h"
#include "reports/report/files.h"

namespace lastbit {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

KernelCall call_through(const lastbit_kernel& kernel, Signature formats) {
  return [function = kernel.function, context = kernel.context, in_name = std::string(formats.in->name),
          out_name = std::string(formats.out->name)](const Arrays& arrays) {
    const auto array = [&](void* data, const std::string& format) {
      return lastbit_array{
          sizeof(lastbit_array), data, format.c_str(), 1, &arrays.length, &arrays.stride, 0, 0};
    };
    const std::array all{array(arrays.in[0], in_name), array(arrays.in[1], in_name),
                         array(arrays.in[2], in_name), array(arrays.in[3], in_name),
                         array(arrays.out, out_name)};
    function(context, std::array{&all[0], &all[1], &all[2], &all[3]}.data(), &all[4]);
  };
}

// Exceptions must not pass through the module's C code, so kernels are checked afterwards.
struct Registry : lastbit_registry {
  struct Entry {
    KernelInfo info;
    lastbit_kernel kernel;
    std::string call;
  };
  std::vector<Entry> entries;

  Registry() : lastbit_registry{sizeof(lastbit_registry), add_entry} {}

  static void add_entry(lastbit_registry* registry, const lastbit_kernel* given) {
    lastbit_kernel kernel{};
    std::memcpy(&kernel, given, std::min(given->size, sizeof kernel));
    const auto count = [](size_t number, size_t least) {
      return static_cast<uint32_t>(std::clamp<size_t>(number, least, UINT32_MAX));
    };
    const Contract contract{text_of(kernel.domain),     count(kernel.over_read, 0),
                            count(kernel.alignment, 1), count(kernel.length_multiple, 1),
                            kernel.in_place != 0,       kernel.strided != 0};
    KernelInfo info{text_of(kernel.name),     text_of(kernel.op),      text_of(kernel.format),
                    text_of(kernel.features), text_of(kernel.library), contract,
                    kernel.saturates != 0};
    info.arity = count(kernel.arity, 0);
    static_cast<Registry*>(registry)->entries.push_back({info, kernel, text_of(kernel.call)});
  }
};

struct LoadedKernel {
  KernelInfo info;
  KernelCall call;
  CallTensors call_tensors;
};

LoadedKernel make_kernel(KernelInfo info, lastbit_kernel kernel, const std::string& form) {
  if (form == "tensors") kernel.function = reinterpret_cast<lastbit_function>(kernel.address);
  if (kernel.function == nullptr) {
    const KernelCall call = adapt(form, reinterpret_cast<void*>(kernel.address), kernel.context, info);
    return {info, call, stage_tensors(info, call)};
  }
  // One that was registered from C++ has told its types, and is elementwise.
  info.takes_tensors = kernel.in_bytes == 0;
  return {info, call_through(kernel, Signature::parse(info.format)),
          stage_tensors(info, kernel.function, kernel.context)};
}

struct Loaded {
  const void* address = nullptr;  // Of some of its code.
  std::vector<LoadedKernel> kernels;
};

Loaded load(const Source& source) {
  const SharedLibrary shared(source.library);
  if (!source.symbol.empty()) {
    void* function = shared.own_symbol(source.symbol);
    lastbit_kernel kernel{};
    kernel.address = reinterpret_cast<void (*)()>(function);
    return {function, {make_kernel(checked(source.symbol_info), kernel, source.call)}};
  }

  void* entry = shared.find("lastbit_kernels_v1");
  if (entry == nullptr) {
    throw Error(
        "{} is not a lastbit module; name one of its functions with --symbol, --call, --op and --format",
        source.library);
  }
  Registry registry;
  reinterpret_cast<void (*)(lastbit_registry*)>(entry)(&registry);
  Loaded loaded{entry, {}};
  for (const auto& [given, kernel, form] : registry.entries) {
    try {
      if (kernel.function == nullptr && kernel.address == nullptr) throw Error("it has no function");
      KernelInfo info = checked(given);
      const Signature formats = Signature::parse(info.format);
      if (kernel.in_bytes != 0 &&
          (kernel.in_bytes != formats.in->bytes() || kernel.out_bytes != formats.out->bytes()))
        throw Error("its types have {} and {} bytes, which do not fit {}", kernel.in_bytes, kernel.out_bytes,
                    info.format);
      loaded.kernels.push_back(make_kernel(info, kernel, form));
    } catch (const Error& error) {
      throw error.in(fmt::format("kernel '{}' of {}", given.name, source.library));
    }
  }
  return loaded;
}

}  // namespace

KernelInfo checked(KernelInfo info) {
  if (info.name.empty() || info.name.contains('/')) {
    throw Error("'{}' cannot name a kernel: a name is not empty and has no '/'", info.name);
  }
  const auto check_power = [&](const char* what, uint32_t number) {
    if (!std::has_single_bit(number) || number > block_size)
      throw Error("the {} of {} is {}, not a power of two up to {}", what, info.name, number, block_size);
  };
  check_power("length multiple", info.contract.length_multiple);
  check_power("alignment", info.contract.alignment);
  if (info.contract.over_read > block_size)
    throw Error("the over-read of {} is more than {} bytes", info.name, block_size);
  const Signature formats = Signature::parse(info.format);
  if (info.contract.in_place && formats.in->bytes() != formats.out->bytes())
    throw Error("{} cannot work in place: the formats {} differ in size", info.name, formats.name());
  info.format = formats.name();
  return info;
}

MachineInfo LocalMachine::info() { return {this_host(), cpu_model(), cpu_features()}; }

// An adapter stays the same when the library behind it is rebuilt. Of our own libraries, kernels share the C
// library's mathematics.
std::string LocalMachine::hash_dependencies() {
  std::set<std::string> hashes;
  for (const std::string& path : os::loaded_libraries()) {
    if (std::ranges::count(own_libraries_, path) > 0 && !path.contains("/libm.so")) continue;
    const auto [known, first_time] = hashes_.try_emplace(path);
    std::ifstream file(first_time ? path : "", std::ios::binary);
    for (std::string part(first_time ? 1 << 18 : 0, 0);
         file.read(part.data(), std::ssize(part)).gcount() > 0;)
      known->second = digest_of(known->second +
                                digest_of(std::span(part.data(), static_cast<size_t>(file.gcount()))).hex())
                          .hex();
    hashes.insert(known->second);
  }
  return digest_of(std::accumulate(hashes.begin(), hashes.end(), std::string())).hex();
}

const Library& LocalMachine::library(const Source& source) {
  const std::string key =
      nlohmann::json(source).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  if (libraries_.contains(key)) return libraries_.at(key);

  Loaded loaded;
  const bool changed = changes_fp_state(FpControl::of({}), [&] { loaded = load(source); });
  const std::filesystem::path path = os::path_of(loaded.address);
  // macOS keeps its system libraries in a cache, not in files.
  const std::string hash =
      digest_of(std::filesystem::exists(path) ? read_file(path) : path.string() + this_host().cpu).hex();
  if (changed) changing_fp_state_.insert(hash);
  Library library{{path.filename().string(), hash, {}, hash_dependencies()}, {}};
  for (auto& [info, call, call_tensors] : loaded.kernels) {
    info.changes_fp_state_on_loading = changing_fp_state_.contains(hash);
    library.description.kernels.push_back(info);
    library.kernels.emplace_back(stage_.present(info, std::move(call))).call_tensors = call_tensors;
  }
  return libraries_[key] = std::move(library);
}

}  // namespace lastbit

#include "harness/kernels/local.h"

#include <lastbit/kernel.h>

#include <algorithm>
#include <bit>

#include "harness/kernels/call_form.h"
#include "harness/kernels/host.h"
#include "harness/kernels/registers.h"
#include "harness/kernels/shared_library.h"
#include "oracles/inputs/block.h"
#include "oracles/support/digest.h"
#include "oracles/support/error.h"
#include "reports/report/files.h"

namespace lastbit {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

KernelCall call_through(const lastbit_kernel& kernel, Signature formats) {
  return [function = kernel.function, context = kernel.context, in_name = std::string(formats.in->name),
          out_name = std::string(formats.out->name)](void* in, void* out, size_t length) {
    const ptrdiff_t stride = 1;
    const lastbit_array input{sizeof input, in, in_name.c_str(), 1, &length, &stride};
    const lastbit_array output{sizeof output, out, out_name.c_str(), 1, &length, &stride};
    const lastbit_array* inputs = &input;
    function(context, &inputs, &output);
  };
}

// Exceptions must not pass through the module's C code, so kernels are checked afterwards.
struct Registry : lastbit_registry {
  std::vector<std::pair<KernelInfo, lastbit_kernel>> entries;

  Registry() : lastbit_registry{sizeof(lastbit_registry), add_entry} {}

  static void add_entry(lastbit_registry* registry, const lastbit_kernel* given) {
    lastbit_kernel kernel{};
    std::memcpy(&kernel, given, std::min(given->size, sizeof kernel));
    const KernelInfo info{
        text_of(kernel.name),    text_of(kernel.op),
        text_of(kernel.format),  text_of(kernel.features),
        text_of(kernel.library), static_cast<uint32_t>(std::max<size_t>(kernel.length_multiple, 1))};
    static_cast<Registry*>(registry)->entries.emplace_back(info, kernel);
  }
};

KernelInfo checked(KernelInfo info) {
  if (info.name.empty() || info.name.find('/') != std::string::npos) {
    throw Error("'{}' cannot name a kernel: a name is not empty and has no '/'", info.name);
  }
  if (!std::has_single_bit(info.length_multiple) || info.length_multiple > block_size) {
    throw Error("the length multiple of {} is {}, not a power of two up to {}", info.name,
                info.length_multiple, block_size);
  }
  info.format = Signature::parse(info.format).name();
  return info;
}

Library library_at(const void* address, std::vector<Kernel> kernels) {
  const std::filesystem::path path = SharedLibrary::path_of(address);
  // macOS keeps its system libraries in a cache, not in files.
  const std::string contents =
      std::filesystem::exists(path) ? read_file(path) : path.string() + this_host().cpu;
  Library library{{path.filename().string(), digest_of(contents).hex(), {}}, std::move(kernels)};
  for (const Kernel& kernel : library.kernels) library.description.kernels.push_back(kernel.info);
  return library;
}

Library load(const Source& source) {
  const SharedLibrary shared(source.library);
  if (!source.symbol.empty()) {
    Kernel kernel{checked(source.symbol_info), {}};
    void* function = shared.own_symbol(source.symbol);
    adapt(source.call, function, kernel);
    return library_at(function, {kernel});
  }

  void* entry = shared.find("lastbit_kernels_v1");
  if (entry == nullptr) {
    throw Error(
        "{} is not a lastbit module; name one of its functions with --symbol, --call, --op and --format",
        source.library);
  }
  Registry registry;
  reinterpret_cast<void (*)(lastbit_registry*)>(entry)(&registry);
  std::vector<Kernel> kernels;
  for (const auto& [info, kernel] : registry.entries) {
    try {
      if (kernel.function == nullptr) throw Error("it has no function");
      kernels.push_back({checked(info), call_through(kernel, Signature::parse(info.format))});
    } catch (const Error& error) {
      throw Error("kernel '{}' of {}: {}", info.name, source.library, error.what());
    }
  }
  return library_at(entry, std::move(kernels));
}

}  // namespace

MachineInfo LocalMachine::info() { return {this_host(), cpu_features()}; }

const Library& LocalMachine::library(const Source& source) {
  const std::string key =
      nlohmann::json(source).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  if (!libraries_.contains(key)) {
    for (Kernel& kernel : libraries_.emplace(key, load(source)).first->second.kernels) add_call_parts(kernel);
    restore_fp_state();
  }
  return libraries_.at(key);
}

void LocalMachine::add_call_parts(Kernel& kernel) {
  const Signature formats = Signature::parse(kernel.info.format);
  with_elements(in_.data(), *formats.in, [&]<class In>(In* in) {
    with_elements(out_.data(), *formats.out, [&]<class Out>(Out* out) {
      kernel.call_parts = [=, call = kernel.call](const void* inputs, void* outputs, size_t length,
                                                  size_t count) {
        for (size_t start = 0; start < length * count; start += length) {
          for (size_t i = 0; i < length; ++i) {
            in[i] = static_cast<const In*>(inputs)[start + i];
            out[i] = static_cast<Out>(filler(*formats.out));
          }
          call(in, out, length);
          restore_fp_state();
          for (size_t i = 0; i < length; ++i) static_cast<Out*>(outputs)[start + i] = out[i];
        }
      };
    });
  });
}

}  // namespace lastbit

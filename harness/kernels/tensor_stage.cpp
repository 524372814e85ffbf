#include "harness/kernels/tensor_stage.h"

#include <cstring>

#include "harness/kernels/registers.h"

namespace lastbit {
namespace {

// With where each tensor starts, the output last.
using OnTensors = std::function<void(const TensorCall&, std::span<void* const>)>;

CallTensors staged(const KernelInfo& info, OnTensors function) {
  return [formats = Signature::parse(info.format), contract = info.contract, function = std::move(function)](
             const TensorCall& call, const Bytes& operands) {
    constexpr size_t reach = 1024;
    std::vector<GuardedBuffer> buffers;
    std::vector<void*> starts;
    const uint8_t* next = operands.data();
    size_t bytes = 0;
    for (size_t i = 0; i < call.shapes.size(); ++i) {
      const bool output = i + 1 == call.shapes.size();
      const size_t element = (output ? formats.out : formats.in)->bytes();
      const size_t unit = std::max<size_t>(element, contract.alignment);
      bytes = call.elements(i) * element;
      const GuardedBuffer& buffer = buffers.emplace_back(bytes + contract.over_read + unit);
      std::byte* start =
          call.guarded ? buffer.end() - (bytes + (output ? 0 : contract.over_read) + unit - 1) / unit * unit
                       : buffer.data();
      std::fill(start - reach, std::min(start + bytes + reach, buffer.end()),
                std::byte{output ? call.fill : uint8_t{0xff}});
      if (!output) std::memcpy(start, std::exchange(next, next + bytes), bytes);
      starts.push_back(start);
    }
    GuardWatch watch(buffers);
    const bool changed = changes_fp_state(FpControl::of({}), [&] { function(call, starts); });
    const GuardWatch::Touch touch = watch.take();

    const auto* output = static_cast<const uint8_t*>(starts.back());
    const auto* last =
        std::min(output + bytes + reach, reinterpret_cast<const uint8_t*>(buffers.back().end()));
    const auto written = [&](uint8_t byte) { return byte != call.fill; };
    const bool strayed = touch == GuardWatch::Touch::written ||
                         std::any_of(output - reach, output, written) ||
                         std::any_of(output + bytes, last, written);
    return TensorResult{
        {output, output + bytes},
        static_cast<Faults>((changed ? fault::fp_state : 0) | (strayed ? fault::bounds_write : 0) |
                            (touch == GuardWatch::Touch::read ? fault::bounds_read : 0))};
  };
}

}  // namespace

CallTensors stage_tensors(const KernelInfo& info, lastbit_function function, void* context) {
  const Signature formats = Signature::parse(info.format);
  return staged(info, [=, names = std::array{std::string(formats.in->name), std::string(formats.out->name)}](
                          const TensorCall& call, std::span<void* const> starts) {
    std::vector<std::vector<ptrdiff_t>> strides(starts.size());
    std::vector<lastbit_array> arrays(starts.size());
    std::vector<const lastbit_array*> inputs;
    for (size_t i = 0; i < starts.size(); ++i) {
      const std::vector<size_t>& shape = call.shapes[i];
      strides[i].resize(shape.size());
      std::exclusive_scan(shape.rbegin(), shape.rend(), strides[i].rbegin(), size_t{1}, std::multiplies());
      const bool output = i + 1 == starts.size();
      arrays[i] = {sizeof(lastbit_array),
                   starts[i],
                   names[output ? 1 : 0].c_str(),
                   shape.size(),
                   shape.data(),
                   strides[i].data(),
                   call.axis,
                   call.epsilon};
      inputs.push_back(output ? nullptr : &arrays[i]);
    }
    function(context, inputs.data(), &arrays.back());
  });
}

CallTensors stage_tensors(const KernelInfo& info, KernelCall elementwise) {
  return staged(
      info, [elementwise = std::move(elementwise)](const TensorCall& call, std::span<void* const> starts) {
        Arrays arrays{{}, starts.back(), call.elements(0)};
        for (size_t i = 0; i < most_arguments; ++i) arrays.in[i] = starts[i + 1 < starts.size() ? i : 0];
        elementwise(arrays);
      });
}

}  // namespace lastbit

#include "harness/served/served.h"

#include <fmt/ranges.h>

#include <cstring>

#include "harness/kernels/guarded_buffer.h"
#include "harness/kernels/kernel_json.h"
#include "harness/kernels/local.h"
#include "oracles/support/digest.h"
#include "oracles/support/error.h"
#include "python_server.h"
#include "reports/report/files.h"

namespace lastbit {
namespace {

// All calls of a batch go in one request, each with arrays of its own that start `pitch` elements apart.
template <class In, class Out>
class Spread {
 public:
  Spread(Peer& peer, const Batch& batch)
      : peer_(peer),
        batch_(batch),
        whole_blocks_(batch.layout == Layout()),
        in_place_(batch.layout.placement == Placement::in_place),
        length_(batch.layout.length),
        stride_(batch.layout.placement == Placement::strided ? probe_stride : 1),
        pitch_(whole_blocks_ ? length_ : (batch.layout.offset + length_ * stride_ + 16 + 63) / 64 * 64),
        in_(reinterpret_cast<In*>(peer.in())),
        out_(reinterpret_cast<Out*>(peer.out())) {}

  bool run(const In* inputs, Out* outputs, Faults* faults, Out filler) {
    const size_t count = batch_.elements();
    if (whole_blocks_) {
      const bool elsewhere = inputs != in_;
      if (elsewhere) std::copy_n(inputs, count * batch_.arity, in_), std::fill_n(out_, count, filler);
      const Faults fault = call();
      if (elsewhere) std::copy_n(out_, count, outputs);
      if (fault != 0) std::fill_n(faults, std::min(count, largest_batch), 0), faults[0] = fault;
      return fault != 0;
    }
    std::array fills{filler, static_cast<Out>(~Out{0})};
    if (batch_.layout.placement == Placement::other_fill) std::swap(fills[0], fills[1]);
    std::fill_n(faults, count, 0);
    Faults any = faults[0] = call_over(inputs, fills[0]);
    for (size_t i = 0; i < count; ++i) outputs[i] = std::exchange(out_[place(i)], fills[0]);
    for (size_t i = 0; i < pitch_ * batch_.calls; ++i) {
      if (out_[i] != fills[0]) any |= faults[i / pitch_ * length_] |= fault::bounds_write;
    }
    if (in_place_ || !std::ranges::contains(outputs, outputs + count, fills[0])) return any != 0;

    // The fill may be a true result, but not both fills.
    call_over(inputs, fills[1]);
    for (size_t i = 0; i < count; ++i) {
      if (outputs[i] == fills[0] && out_[place(i)] == fills[1]) any |= faults[i] |= fault::unwritten;
    }
    return any != 0;
  }

 private:
  [[nodiscard]] size_t place(size_t element) const {
    return element / length_ * pitch_ + batch_.layout.offset + element % length_ * stride_;
  }
  [[nodiscard]] In* argument(size_t which) const {
    return which == 0 && in_place_ ? reinterpret_cast<In*>(out_) : in_ + which * pitch_ * batch_.calls;
  }

  Faults call_over(const In* inputs, Out fill) {
    std::memset(in_, 0xff, batch_.arity * pitch_ * batch_.calls * sizeof(In));
    std::fill_n(out_, pitch_ * batch_.calls, fill);
    for (size_t which = 0; which < batch_.arity; ++which) {
      for (size_t i = 0; i < batch_.elements(); ++i) argument(which)[place(i)] = *inputs++;
    }
    return call();
  }

  Faults call() {
    const auto at = [&](auto* array) {
      return peer_.place_of(reinterpret_cast<std::byte*>(array + batch_.layout.offset));
    };
    std::string request =
        fmt::format("call\t{}\t{}\t{}\t{}\t{}", batch_.calls, length_, stride_, pitch_, at(out_));
    for (size_t which = 0; which < batch_.arity; ++which) request += fmt::format("\t{}", at(argument(which)));
    return peer_.ask(request, batch_.mode).changed_fp_state ? Faults{fault::fp_state} : Faults{0};
  }

  Peer& peer_;
  const Batch& batch_;
  bool whole_blocks_;
  bool in_place_;
  size_t length_;
  size_t stride_;
  size_t pitch_;
  In* in_;
  Out* out_;
};

// Each tensor has NaN after it, and the other end writes only the output.
TensorResult send_tensors(Peer& peer, const std::string& op, Signature formats, const TensorCall& call,
                          const Bytes& operands) {
  std::string request = fmt::format("tensors\t{}\t{}\t{}", op, call.axis, call.epsilon);
  std::vector<std::pair<size_t, size_t>> places;
  size_t end = 0;
  for (size_t i = 0; i < call.shapes.size(); ++i) {
    places.emplace_back(end,
                        call.elements(i) * (i + 1 < call.shapes.size() ? formats.in : formats.out)->bytes());
    request += fmt::format("\t{}x{}", end, fmt::join(call.shapes[i], "x"));
    end += (places.back().second / 64 + 16) * 64;
  }
  auto* memory = reinterpret_cast<uint8_t*>(peer.tensor_memory(end));
  std::fill_n(memory, end, 0xff);
  const uint8_t* next = operands.data();
  for (const auto& [place, size] : std::span(places).first(places.size() - 1))
    std::copy_n(std::exchange(next, next + size), size, memory + place);
  const bool changed = peer.ask(request, {}).changed_fp_state;
  const uint8_t* output = memory + places.back().first;
  return {{output, output + places.back().second}, changed ? Faults{fault::fp_state} : Faults{0}};
}

std::vector<std::string> command_for(const std::string& interpreter, const std::string& launcher) {
  if (interpreter.empty()) return {};
  if (launcher.empty()) return {interpreter, "-c", python_server};
  return {"/bin/sh", "-c", launcher + R"( "$0" -c "$1")", interpreter, python_server};
}

}  // namespace

const Library& ServedKernels::library(const Source& source) {
  const std::vector<uint8_t> key = nlohmann::json::to_cbor(source);
  if (libraries_.contains(key)) return libraries_.at(key);
  KernelInfo info = checked(source.symbol_info);
  if (info.contract.alignment > 64) throw Error("a served kernel's arrays are aligned to at most 64 bytes");
  const Signature formats = Signature::parse(info.format);
  Peer& peer =
      peers_.try_emplace(source.interpreter, command_for(source.interpreter, launcher)).first->second;
  peer.opened =
      fmt::format("open\t{}\t{}\t{}\t{}\t{}\t{}\t{}", formats.in->dtype(), formats.out->dtype(),
                  formats.in->bytes(), formats.out->bytes(), info.arity, source.tensors, source.library);
  const auto [words, changed] = peer.ask(peer.opened, {});
  info.form = words.at(0) == "scalar" ? Form::scalar : Form::array;
  info.takes_tensors = info.contract.strided = words[0] == "strided";
  info.library = words.at(1);
  info.changes_fp_state_on_loading = changed;

  const std::filesystem::path file = words.size() > 2 && words[2] != "-" ? words[2] : "";
  const std::string hash =
      digest_of(info.library + (std::filesystem::is_regular_file(file) ? read_file(file) : "")).hex();
  const std::string dependencies = words.size() > 3 ? words[3] : "";
  const auto call = [&peer, formats, open = peer.opened](const Batch& batch, std::byte* in, std::byte* out,
                                                         Faults* faults) {
    if (std::exchange(peer.opened, open) != open) peer.ask(open, {});
    return with_elements(in, *formats.in, [&]<class In>(In* inputs) {
      return with_elements(out, *formats.out, [&]<class Out>(Out* outputs) {
        return Spread<In, Out>(peer, batch)
            .run(inputs, outputs, faults, static_cast<Out>(filler(*formats.out)));
      });
    });
  };
  const auto call_tensors = [&peer, formats, op = info.op, open = peer.opened](const TensorCall& tensors,
                                                                               const Bytes& operands) {
    if (std::exchange(peer.opened, open) != open) peer.ask(open, {});
    return send_tensors(peer, op, formats, tensors, operands);
  };
  return libraries_[key] = {{file.filename().string(), hash, {info}, dependencies},
                            {{info, call, peer.in(), peer.out(), call_tensors}}};
}

}  // namespace lastbit

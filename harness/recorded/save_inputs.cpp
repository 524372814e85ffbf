#include "harness/kernels/guarded_buffer.h"
#include "harness/plan/choose_inputs.h"
#include "harness/plan/sources.h"
#include "harness/recorded/recorded.h"
#include "oracles/formats/text.h"
#include "oracles/inputs/npy.h"
#include "oracles/inputs/value_file.h"
#include "reports/report/files.h"

namespace lastbit {

uint64_t save_inputs(const Selection& selection, const std::string& path) {
  if (selection.inputs.set == "search")
    throw Error("a search's inputs depend on the kernel, and cannot be saved");
  const KernelInfo kernel = describe_kernel(selection, "--save-inputs");
  const Exact exact(find_op(kernel.op), Signature::parse(kernel.format), selection.mode);
  const Format& in = *exact.formats().in;
  const InputSet inputs(choose_inputs(selection.inputs, kernel), exact);
  const FileKind kind = kind_of(path);
  write_file_in_parts(path, [&, index = uint64_t{0}]() mutable {
    if (index == inputs.block_count()) return std::string();
    std::string part = index == 0 && kind == FileKind::npy ? npy_header(in, inputs.size(), kernel.arity) : "";
    const InputBlock block = inputs.block(index++);
    if (kind == FileKind::text) {
      for (uint32_t lane = 0; lane < block.count; ++lane)
        part.append(to_hex(in, block[lane], block.arity)).append("\n");
      return part;
    }
    const size_t start = part.size();
    part.resize(start + block.count * in.bytes() * block.arity);
    with_elements(reinterpret_cast<std::byte*>(&part[start]), in, [&]<class Element>(Element* array) {
      for (size_t argument = 0; argument < block.arity; ++argument) {
        const Column column = block.columns[argument];
        for (uint32_t lane = 0; lane < block.count; ++lane)
          array[lane * block.arity + argument] =
              static_cast<Element>(sizeof(Element) > 1 ? column[lane] : in.encode(column[lane]));
      }
    });
    return part;
  });
  return inputs.size();
}

}  // namespace lastbit

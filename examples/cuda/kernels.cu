// CUDA's accurate and fast exponentials. Measure them with: lastbit run --lib BUILD/cuda_kernels --jobs 1
#include <cstdio>
#include <cstdlib>
#include <lastbit/kernel.hpp>

namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <bool fast>
__global__ void exponentials(float* values, size_t length) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < length) values[i] = fast ? __expf(values[i]) : expf(values[i]);
}

constexpr size_t longest_array = 2048;
float* on_device = nullptr;

template <bool fast>
void run(const float* in, float* out, size_t length) {
  check(cudaMemcpy(on_device, in, length * sizeof *in, cudaMemcpyHostToDevice));
  exponentials<fast><<<(length + 255) / 256, 256>>>(on_device, length);
  check(cudaGetLastError());
  check(cudaMemcpy(out, on_device, length * sizeof *out, cudaMemcpyDeviceToHost));
}

}  // namespace

LASTBIT_KERNELS(registry) {
  check(cudaMalloc(&on_device, longest_array * sizeof(float)));
  // Whole warps, which also spares the device a launch for every single input.
  lastbit::add(registry, "expf", "exp", run<false>).length_multiple(32);
  lastbit::add(registry, "__expf", "exp", run<true>).length_multiple(32);
}

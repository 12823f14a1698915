"""Makes the models. It needs the `train` extra."""

import os

# torch otherwise starts CUDA to see whether there is a GPU, and processes that are forked later cannot use it.
os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")

"""One class for each ONNX network, and the runtime that loads them."""

"""From torch to int8 ONNX."""

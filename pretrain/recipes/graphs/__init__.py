"""The graphs by which ONNX Runtime runs the shipped networks."""

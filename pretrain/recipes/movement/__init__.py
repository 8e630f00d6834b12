"""The shipped movement model: the Camera Branch, from rendered and real shots."""
